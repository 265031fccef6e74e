// Work that a thread can leave at a barrier and take up again.
#pragma once

#include "analyzer/exec/Recycled.h"

#include <coroutine>
#include <exception>
#include <utility>

namespace cudalint::exec {

/// A coroutine that starts when it is awaited. An empty task is work that is already done, which
/// lets straight code run without a coroutine's frame. So a task must be awaited at once.
class [[nodiscard]] Task {
public:
  // NOLINTBEGIN(readability-identifier-naming): the language looks these names up.
  struct promise_type : RecycledBySize {
    struct Final : std::suspend_always {
      static std::coroutine_handle<>
      await_suspend(std::coroutine_handle<promise_type> Done) noexcept {
        return Done.promise().Waiter;
      }
    };

    Task get_return_object() {
      return Task(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    static std::suspend_always initial_suspend() { return {}; }
    static Final final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::terminate(); }

    std::coroutine_handle<> Waiter = std::noop_coroutine();
  };

  bool await_ready() const { return !Handle; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> Waiter) const {
    Handle.promise().Waiter = Waiter;
    return Handle;
  }
  static void await_resume() {}
  // NOLINTEND(readability-identifier-naming)

  Task() = default;
  Task(Task &&Other) noexcept : Handle(std::exchange(Other.Handle, {})) {}
  Task &operator=(Task &&Other) noexcept {
    std::swap(Handle, Other.Handle);
    return *this;
  }
  ~Task() {
    if (Handle)
      Handle.destroy();
  }

  /// Whether there is work left.
  explicit operator bool() const { return Handle && !Handle.done(); }
  std::coroutine_handle<> handle() const { return Handle; }

private:
  explicit Task(std::coroutine_handle<promise_type> Handle) : Handle(Handle) {}

  std::coroutine_handle<promise_type> Handle;
};

} // namespace cudalint::exec
