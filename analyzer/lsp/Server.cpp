#include "analyzer/lsp/Server.h"

#include "analyzer/driver/Child.h"
#include "analyzer/driver/FileAnalysis.h"
#include "analyzer/driver/Run.h"
#include "analyzer/driver/Transport.h"
#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/lsp/Answers.h"
#include "analyzer/lsp/Channel.h"
#include "analyzer/output/Uri.h"
#include "analyzer/python/Extraction.h"

#include <llvm/Support/Errno.h>

#include <poll.h>
#include <unistd.h>

namespace cudalint::lsp {
namespace {

using Clock = std::chrono::steady_clock;

/// An edit that follows another within this time waits as long for the next. The first of a burst
/// starts an analysis at once, which is simply dropped if it turns stale.
constexpr std::chrono::milliseconds Debounce{40};

enum class Failure {
  Parse = -32700,
  InvalidRequest = -32600,
  NoSuchMethod = -32601,
  InvalidParameters = -32602,
  NotInitialized = -32002,
  Cancelled = -32800,
  Modified = -32801
};

void refuse(const Json &Id, Failure Code, const std::string &Message) {
  send({{"id", Id}, {"error", {{"code", Code}, {"message", Message}}}});
}

void publish(const std::string &Uri, const Json &Version, const Json &Diagnostics) {
  Json Parameters = {{"uri", Uri}, {"diagnostics", Diagnostics}};
  if (!Version.is_null())
    Parameters["version"] = Version;
  send({{"method", "textDocument/publishDiagnostics"}, {"params", Parameters}});
}

/// Empty unless \p Identifier is that of a file.
std::string pathOf(const Json &Identifier) {
  const auto Path = pathOfUri(Identifier.at("uri").get<std::string>());
  return Path ? canonicalPath(*Path) : "";
}

/// A file, or a notebook with all its cells.
struct Document {
  Json Version;
  std::optional<Report> Result; ///< Of the present text.
  /// Checking fixes takes a parse for each, so they wait until they are asked for.
  bool HasFixes = false, WantsFixes = false;
  /// The lines that they were last asked for. In a file with too many to check, those come first.
  LineRange Focus;
  bool WasAnalyzed = false;
  Clock::time_point Edited;
  std::optional<Clock::time_point> Due;
  std::unique_ptr<Child> Job;
  bool JobFindsFixes = false;
  std::vector<Json> Waiting;    ///< Requests that need a result.
  std::set<std::string> Marked; ///< The URIs that were last given diagnostics.
};

class Server {
public:
  explicit Server(RunOptions Options) : Options(std::move(Options)) {}

  bool run() {
    Framer Input;
    while (!HasExited) {
      std::vector<pollfd> Sources = {{STDIN_FILENO, POLLIN, 0}};
      const int Wait = startJobs();
      for (const auto &[Path, Open] : Documents)
        Sources.push_back({Open.Job ? Open.Job->pipe() : -1, POLLIN, 0});
      poll(Sources.data(), Sources.size(), Wait);
      for (auto [Entry, Source] : llvm::zip(Documents, llvm::drop_begin(Sources)))
        if (Source.revents != 0 && !Entry.second.Job->read())
          finishJob(Entry.first, Entry.second);
      if (Sources.front().revents == 0)
        continue;
      std::array<char, 1 << 16> Bytes;
      const ssize_t Count =
          llvm::sys::RetryAfterSignal(-1, read, STDIN_FILENO, Bytes.data(), Bytes.size());
      if (Count <= 0)
        break;
      Input.feed({Bytes.data(), static_cast<std::size_t>(Count)});
      for (std::optional<std::string> Body; !HasExited && (Body = Input.next());)
        receive(parseMessage(*Body));
    }
    return IsShutDown;
  }

private:
  /// Gives the milliseconds until the next is due, or -1.
  int startJobs() {
    int Wait = -1;
    auto Running =
        llvm::count_if(Documents, [](const auto &Entry) { return Entry.second.Job != nullptr; });
    for (auto &[Path, Open] : Documents) {
      if (Open.Due && !Open.Job && isPython(Path) &&
          !python::mayHoldCuda(Options.Parsing.Texts[Path])) {
        Open.Due.reset();
        accept(Path, Open, {});
      }
      if (!Open.Due || Open.Job || Running >= Options.Jobs)
        continue;
      const auto Left = std::chrono::ceil<std::chrono::milliseconds>(*Open.Due - Clock::now());
      if (Left.count() > 0) {
        Wait = Wait < 0 ? Left.count() : std::min<int>(Wait, Left.count());
        continue;
      }
      Open.Due.reset();
      Options.OffersFixes = Open.JobFindsFixes = Open.WantsFixes;
      Options.Focus = Open.WantsFixes ? Open.Focus : decltype(Open.Focus)();
      warmUp(Warm, Path, Options);
      auto Started = Child::start([this, &File = Path] {
        auto Whole = lintPaths(File, Options, Warm);
        return encodeResult(Whole ? *Whole : failedFile(File, llvm::toString(Whole.takeError())));
      });
      if (Started)
        Open.Job = std::move(*Started);
      else
        accept(Path, Open, failedFile(Path, llvm::toString(Started.takeError())));
      ++Running;
    }
    return Wait;
  }

  void finishJob(const std::string &Path, Document &Open) {
    auto Output = std::exchange(Open.Job, nullptr)->finish();
    Open.WasAnalyzed = true;
    Report Result =
        Output ? decodeResult(*Output).value_or(failedFile(Path, "the analysis gave no result"))
               : failedFile(Path, llvm::toString(Output.takeError()));
    if (!Open.Due)
      accept(Path, Open, std::move(Result));
  }

  void accept(const std::string &Path, Document &Open, Report Result) {
    Open.Result = std::move(Result);
    Open.HasFixes = Open.JobFindsFixes;
    Open.WantsFixes = false;
    const auto Book = Client.Notebooks.find(Path);
    std::map<std::string, Json> Lists = answersFor(Path).diagnostics();
    if (Book == Client.Notebooks.end())
      Lists.try_emplace(Client.Uris[Path], Json::array());
    for (const std::string &Uri : std::exchange(Open.Marked, {}))
      Lists.try_emplace(Uri, Json::array());
    for (const auto &[Uri, List] : Lists) {
      publish(Uri, Book == Client.Notebooks.end() ? Open.Version : Book->second.versionOf(Uri),
              List);
      if (!List.empty())
        Open.Marked.insert(Uri);
    }
    for (const Json &Request : std::exchange(Open.Waiting, {}))
      receive(Request);
  }

  Answers answersFor(const std::string &Path) {
    return {*Documents[Path].Result, Path, Options.Parsing.Texts, Client};
  }

  static void invalidate(Document &Open, std::chrono::milliseconds Delay) {
    Open.Result.reset();
    Open.WantsFixes = false;
    Open.Due = Clock::now() + Delay;
    // The first run may be precompiling the headers, which all later ones need.
    if (Open.WasAnalyzed)
      Open.Job.reset();
  }

  void change(const std::string &Path, const Json &Identifier, const std::string &Text) {
    Document &Open = Documents[Path];
    Client.Uris[Path] = Identifier.at("uri");
    Options.Parsing.Texts[Path] = Text;
    Open.Version = Identifier.value("version", Json());
    for (const Json &Request : std::exchange(Open.Waiting, {}))
      refuse(Request["id"], Failure::Modified, "the document has changed");
    const bool IsBurst = Clock::now() < std::exchange(Open.Edited, Clock::now()) + Debounce;
    invalidate(Open, IsBurst ? Debounce : std::chrono::milliseconds());
    invalidateReaders(Path);
  }

  /// The places in their results refer to the old text of \p Path.
  void invalidateReaders(const std::string &Path) {
    for (auto &[Other, Open] : Documents)
      if (Other != Path && Open.Result &&
          llvm::any_of(Open.Result->Files, [&](const FileReport &File) {
            return llvm::is_contained(File.Included, Path);
          }))
        invalidate(Open, 10 * Debounce);
  }

  void close(const std::string &Path) {
    for (const Json &Request : Documents[Path].Waiting)
      refuse(Request["id"], Failure::Modified, "the document was closed");
    if (Client.Notebooks.erase(Path) == 0)
      Documents[Path].Marked.insert(Client.Uris[Path]);
    for (const std::string &Uri : Documents[Path].Marked)
      publish(Uri, nullptr, Json::array());
    Documents.erase(Path);
    Client.Uris.erase(Path);
    Options.Parsing.Texts.erase(Path);
    invalidateReaders(Path);
  }

  /// \p Changed may be a header, the configuration or the build's flags. Only Python reads Python.
  void renew(const std::string &Changed) {
    if (!isPython(Changed))
      Warm = {};
    for (auto &[Path, Open] : Documents)
      if (!isPython(Changed) || isPython(Path))
        invalidate(Open, Debounce);
  }

  void syncText(const std::string &Method, const Json &Parameters) {
    const Json &Identifier = Parameters.at("textDocument");
    const std::string Path = pathOf(Identifier);
    if (Method == "textDocument/didSave")
      return renew(Path);
    // Python under another name, such as a script with no suffix, would be read as C++.
    const bool IsMisnamed =
        Identifier.value("languageId", Json()) == "python" && (!isPython(Path) || isNotebook(Path));
    if (Path.empty() || IsMisnamed || Client.Notebooks.contains(Path))
      return;
    if (Method == "textDocument/didOpen")
      change(Path, Identifier, Identifier.at("text"));
    else if (Method == "textDocument/didChange" && Documents.contains(Path))
      for (const Json &Change : Parameters.at("contentChanges"))
        change(Path, Identifier, Change.at("text"));
    else if (Method == "textDocument/didClose" && Documents.contains(Path))
      close(Path);
  }

  void syncNotebook(const std::string &Method, const Json &Parameters) {
    const Json &Identifier = Parameters.at("notebookDocument");
    const std::string Path = pathOf(Identifier);
    if (Method == "notebookDocument/didOpen" && isNotebook(Path)) {
      OpenNotebook Book(Parameters);
      if (Documents.contains(Path))
        close(Path);
      change(Path, Identifier,
             Client.Notebooks.emplace(Path, std::move(Book)).first->second.text());
    }
    const auto Open = Client.Notebooks.find(Path);
    if (Open == Client.Notebooks.end())
      return;
    if (Method == "notebookDocument/didChange") {
      // On a copy, so that a malformed change leaves the cells in step with the text.
      OpenNotebook Changed = Open->second;
      const bool Matters = Changed.apply(Parameters.at("change"));
      Open->second = std::move(Changed);
      if (Matters)
        change(Path, Identifier, Open->second.text());
    } else if (Method == "notebookDocument/didSave") {
      renew(Path);
    } else if (Method == "notebookDocument/didClose") {
      close(Path);
    }
  }

  void notify(const std::string &Method, const Json &Parameters) {
    if (Method == "$/cancelRequest") {
      for (auto &[Path, Open] : Documents)
        if (std::erase_if(Open.Waiting, [&](const Json &Request) {
              return Request["id"] == Parameters.at("id");
            }) > 0)
          refuse(Parameters["id"], Failure::Cancelled, "cancelled");
    } else if (Method == "workspace/didChangeWatchedFiles") {
      renew("");
    } else if (Method.starts_with("textDocument/")) {
      syncText(Method, Parameters);
    } else if (Method.starts_with("notebookDocument/")) {
      syncNotebook(Method, Parameters);
    }
  }

  /// The path of the open file that a document is, or is a cell of. Else it is empty.
  std::string holderOf(const Json &Identifier) const {
    for (const auto &[Path, Book] : Client.Notebooks)
      if (Book.find(Identifier.at("uri")))
        return Path;
    const std::string Path = pathOf(Identifier);
    return Documents.contains(Path) && !Client.Notebooks.contains(Path) ? Path : "";
  }

  /// Nothing if it has to wait for an analysis.
  std::optional<Json> query(const std::string &Method, const Json &Parameters,
                            const Json &Request) {
    const std::string Path = holderOf(Parameters.at("textDocument"));
    if (Path.empty())
      return Json();
    const std::string Uri = Parameters["textDocument"]["uri"];
    Document &Open = Documents[Path];
    if (Open.Result && Method == "textDocument/hover")
      return answersFor(Path).hover(Uri, Position::read(Parameters.at("position")));
    if (Open.Result) {
      Answers Known = answersFor(Path);
      const LineRange Lines = Known.linesIn(Uri, Parameters.at("range"));
      if (Method == "textDocument/inlayHint")
        return Known.inlayHints(Lines);
      Json Actions = Known.codeActions(Lines);
      if (Actions.empty() ||
          (Open.HasFixes &&
           (Open.Focus == Lines ||
            llvm::none_of(Open.Result->Files, std::mem_fn(&FileReport::HasUntriedFixes)))))
        return Actions;
      if (!Open.WantsFixes) {
        Open.WantsFixes = true;
        Open.Focus = Lines;
        Open.Due = Clock::now();
      }
    }
    Open.Waiting.push_back(Request);
    return std::nullopt;
  }

  void respond(const std::string &Method, const Json &Parameters, const Json &Request) {
    const Json &Id = Request["id"];
    if (Method == "initialize") {
      IsInitialized = true;
      // All cells, since those of text count in the numbers that messages give.
      const Json Notebooks = {
          {"notebook", {{"notebookType", "jupyter-notebook"}, {"scheme", "file"}}}};
      const Json Capabilities = {
          {"positionEncoding", "utf-16"},
          {"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
          {"notebookDocumentSync",
           {{"notebookSelector", Json::array({Notebooks})}, {"save", true}}},
          {"hoverProvider", true},
          {"inlayHintProvider", true},
          {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}}};
      send({{"id", Id},
            {"result",
             {{"capabilities", Capabilities},
              {"serverInfo", {{"name", "cuda-lint"}, {"version", CUDA_LINT_VERSION}}}}}});
    } else if (!IsInitialized || IsShutDown) {
      refuse(Id, IsShutDown ? Failure::InvalidRequest : Failure::NotInitialized,
             "the server is not running");
    } else if (Method == "shutdown") {
      IsShutDown = true;
      send({{"id", Id}, {"result", nullptr}});
    } else if (!llvm::is_contained(
                   {"textDocument/hover", "textDocument/inlayHint", "textDocument/codeAction"},
                   Method)) {
      refuse(Id, Failure::NoSuchMethod, "no method '" + Method + "'");
    } else if (const auto Result = query(Method, Parameters, Request)) {
      send({{"id", Id}, {"result", *Result}});
    }
  }

  void receive(const Json &Message) {
    if (!Message.is_object())
      return refuse(nullptr, Message.is_discarded() ? Failure::Parse : Failure::InvalidRequest,
                    "not a JSON-RPC message");
    if (Message.contains("result") || Message.contains("error"))
      return;
    try {
      const std::string Method = Message.at("method");
      const Json Parameters = Message.value("params", Json());
      if (Method == "exit")
        HasExited = true;
      else if (Message.contains("id"))
        respond(Method, Parameters, Message);
      else if (IsInitialized)
        notify(Method, Parameters);
    } catch (const Json::exception &Error) {
      if (Message.contains("id"))
        refuse(Message["id"], Failure::InvalidParameters, Error.what());
    }
  }

  RunOptions Options; ///< Its texts are those of the open documents.
  /// The project's headers and the checked prelude, which each job inherits. A save renews them.
  Workspace Warm;
  std::map<std::string, Document> Documents;
  OpenFiles Client;
  bool IsInitialized = false, IsShutDown = false, HasExited = false;
};

} // namespace

bool serve(const RunOptions &Options) { return Server(Options).run(); }

} // namespace cudalint::lsp
