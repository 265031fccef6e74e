// Stands in for GLM, with the layouts of its vectors, matrices and quaternions.
#pragma once
#pragma clang system_header

#include <type_traits>

#define CUDA_LINT_GLM __host__ __device__
#define GLM_FUNC_QUALIFIER __host__ __device__ inline
#define GLM_FUNC_DECL __host__ __device__

namespace glm {

using length_t = int;
enum qualifier { packed_highp, highp = packed_highp, defaultp = packed_highp };
template <length_t N, class T, qualifier = defaultp> struct vec;
template <length_t Columns, length_t Rows, class T, qualifier = defaultp> struct mat;
template <class T, qualifier = defaultp> struct qua;

template <class T> using __number = std::enable_if_t<std::is_arithmetic_v<T>, int>;

template <length_t N, class T> struct __parts;
template <class T> struct __parts<1, T> {
  union {
    T x, r, s;
  };
};
template <class T> struct __parts<2, T> {
  union {
    T x, r, s;
  };
  union {
    T y, g, t;
  };
};
template <class T> struct __parts<3, T> {
  union {
    T x, r, s;
  };
  union {
    T y, g, t;
  };
  union {
    T z, b, p;
  };
};
template <class T> struct __parts<4, T> {
  union {
    T x, r, s;
  };
  union {
    T y, g, t;
  };
  union {
    T z, b, p;
  };
  union {
    T w, a, q;
  };
};

template <length_t N, class T, qualifier Q> struct vec : __parts<N, T> {
  using value_type = T;

  vec() = default;
  template <class U, __number<U> = 0>
  CUDA_LINT_GLM constexpr explicit vec(U all) : __parts<N, T>{} {
    for (length_t at = 0; at < N; ++at)
      (*this)[at] = T(all);
  }
  template <class U> CUDA_LINT_GLM constexpr vec(const vec<N, U, Q> &other) : __parts<N, T>{} {
    __put(0, other);
  }
  template <length_t M, class U, std::enable_if_t<(M > N), int> = 0>
  CUDA_LINT_GLM constexpr explicit vec(const vec<M, U, Q> &other) : __parts<N, T>{} {
    __put(0, other);
  }
  template <
      class... U,
      std::enable_if_t<sizeof...(U) == N && (N > 1) && (std::is_arithmetic_v<U> && ...), int> = 0>
  CUDA_LINT_GLM constexpr vec(U... each) : __parts<N, T>{{T(each)}...} {}
  template <class A, class B, class... U,
            std::enable_if_t<!(std::is_arithmetic_v<A> && std::is_arithmetic_v<B> &&
                               (std::is_arithmetic_v<U> && ...)),
                             int> = 0>
  CUDA_LINT_GLM constexpr vec(const A &first, const B &second, const U &...rest) : __parts<N, T>{} {
    length_t at = __put(__put(0, first), second);
    ((at = __put(at, rest)), ...);
  }

  CUDA_LINT_GLM static constexpr length_t length() { return N; }
  CUDA_LINT_GLM constexpr T &operator[](length_t at) { return (&this->x)[at]; }
  CUDA_LINT_GLM constexpr const T &operator[](length_t at) const { return (&this->x)[at]; }

private:
  template <class U> CUDA_LINT_GLM constexpr length_t __put(length_t at, const U &part) {
    (*this)[at] = T(part);
    return at + 1;
  }
  template <length_t M, class U>
  CUDA_LINT_GLM constexpr length_t __put(length_t at, const vec<M, U, Q> &part) {
    for (length_t next = 0; next < M && at + next < N; ++next)
      (*this)[at + next] = T(part[next]);
    return at + M;
  }
};

template <length_t Columns, length_t Rows, class T, qualifier Q> struct mat {
  using value_type = T;
  using col_type = vec<Rows, T, Q>;
  using row_type = vec<Columns, T, Q>;

  mat() = default;
  CUDA_LINT_GLM explicit mat(T diagonal) : __columns{} {
    for (length_t at = 0; at < Columns && at < Rows; ++at)
      __columns[at][at] = diagonal;
  }
  template <length_t C, length_t R, class U> CUDA_LINT_GLM mat(const mat<C, R, U, Q> &);
  template <class... U, std::enable_if_t<sizeof...(U) == Columns * Rows, int> = 0>
  CUDA_LINT_GLM mat(U... each) {
    length_t at = 0;
    ((__columns[at / Rows][at % Rows] = T(each), ++at), ...);
  }
  template <class... U, std::enable_if_t<sizeof...(U) == Columns, int> = 0>
  CUDA_LINT_GLM mat(const vec<Rows, U, Q> &...each) : __columns{each...} {}

  CUDA_LINT_GLM static constexpr length_t length() { return Columns; }
  CUDA_LINT_GLM col_type &operator[](length_t at) { return __columns[at]; }
  CUDA_LINT_GLM const col_type &operator[](length_t at) const { return __columns[at]; }

  col_type __columns[Columns];
};

template <class T, qualifier Q> struct qua {
  qua() = default;
  CUDA_LINT_GLM constexpr qua(T w, T x, T y, T z) : x(x), y(y), z(z), w(w) {}
  CUDA_LINT_GLM constexpr qua(T w, const vec<3, T, Q> &v) : x(v.x), y(v.y), z(v.z), w(w) {}
  CUDA_LINT_GLM T &operator[](length_t at) { return (&x)[at]; }
  CUDA_LINT_GLM const T &operator[](length_t at) const { return (&x)[at]; }

  T x, y, z, w;
};

#define CUDA_LINT_NAMES(PREFIX, T)                                                                 \
  using PREFIX##vec2 = vec<2, T>;                                                                  \
  using PREFIX##vec3 = vec<3, T>;                                                                  \
  using PREFIX##vec4 = vec<4, T>;                                                                  \
  using PREFIX##mat2 = mat<2, 2, T>;                                                               \
  using PREFIX##mat3 = mat<3, 3, T>;                                                               \
  using PREFIX##mat4 = mat<4, 4, T>;                                                               \
  using PREFIX##mat2x3 = mat<2, 3, T>;                                                             \
  using PREFIX##mat3x2 = mat<3, 2, T>;                                                             \
  using PREFIX##mat3x3 = mat<3, 3, T>;                                                             \
  using PREFIX##mat3x4 = mat<3, 4, T>;                                                             \
  using PREFIX##mat4x3 = mat<4, 3, T>;                                                             \
  using PREFIX##mat4x4 = mat<4, 4, T>;                                                             \
  using PREFIX##quat = qua<T>;
CUDA_LINT_NAMES(, float)
CUDA_LINT_NAMES(f, float)
CUDA_LINT_NAMES(d, double)
CUDA_LINT_NAMES(i, int)
CUDA_LINT_NAMES(u, unsigned)
CUDA_LINT_NAMES(b, bool)
#undef CUDA_LINT_NAMES

template <class T> using __same = typename std::enable_if<true, T>::type;
#define CUDA_LINT_VECTOR template <length_t N, class T> CUDA_LINT_GLM
#define CUDA_LINT_MATRIX template <length_t C, length_t R, class T> CUDA_LINT_GLM
#define CUDA_LINT_QUATERNION template <class T> CUDA_LINT_GLM

// Vectors of integers make indices, so their arithmetic is worked out. Of the functions that have
// no body, the analysis takes the arguments as read and the result as unknown.
#define CUDA_LINT_OPERATOR(OP)                                                                     \
  CUDA_LINT_VECTOR vec<N, T> operator OP(vec<N, T> a, const vec<N, T> &b) {                        \
    for (length_t at = 0; at < N; ++at)                                                            \
      a[at] = a[at] OP b[at];                                                                      \
    return a;                                                                                      \
  }                                                                                                \
  CUDA_LINT_VECTOR vec<N, T> operator OP(const vec<N, T> &a, __same<T> b) {                        \
    return a OP vec<N, T>(b);                                                                      \
  }                                                                                                \
  CUDA_LINT_VECTOR vec<N, T> operator OP(__same<T> a, const vec<N, T> &b) {                        \
    return vec<N, T>(a) OP b;                                                                      \
  }                                                                                                \
  CUDA_LINT_MATRIX mat<C, R, T> operator OP(const mat<C, R, T> &, __same<T>);                      \
  CUDA_LINT_MATRIX mat<C, R, T> operator OP(__same<T>, const mat<C, R, T> &);                      \
  CUDA_LINT_QUATERNION qua<T> operator OP(const qua<T> &, const qua<T> &);                         \
  CUDA_LINT_QUATERNION qua<T> operator OP(const qua<T> &, __same<T>);                              \
  CUDA_LINT_QUATERNION qua<T> operator OP(__same<T>, const qua<T> &);                              \
  template <length_t N, class T, class U>                                                          \
  CUDA_LINT_GLM vec<N, T> &operator OP## = (vec<N, T> & a, const U &b) {                           \
    return a = a OP b;                                                                             \
  }                                                                                                \
  template <length_t C, length_t R, class T, class U>                                              \
  CUDA_LINT_GLM mat<C, R, T> &operator OP## = (mat<C, R, T> &, const U &);                         \
  template <class T, class U> CUDA_LINT_GLM qua<T> &operator OP## = (qua<T> &, const U &);
CUDA_LINT_OPERATOR(+)
CUDA_LINT_OPERATOR(-)
CUDA_LINT_OPERATOR(*)
CUDA_LINT_OPERATOR(/)
#undef CUDA_LINT_OPERATOR

CUDA_LINT_VECTOR vec<N, T> operator-(const vec<N, T> &a) { return T(0) - a; }
CUDA_LINT_VECTOR bool operator==(const vec<N, T> &, const vec<N, T> &);
CUDA_LINT_VECTOR bool operator!=(const vec<N, T> &, const vec<N, T> &);
CUDA_LINT_VECTOR T dot(const vec<N, T> &, const vec<N, T> &);
CUDA_LINT_VECTOR T distance(const vec<N, T> &, const vec<N, T> &);
CUDA_LINT_VECTOR T length(const vec<N, T> &);
CUDA_LINT_VECTOR T length2(const vec<N, T> &);
CUDA_LINT_VECTOR T *value_ptr(vec<N, T> &a) { return &a.x; }
CUDA_LINT_VECTOR mat<N, N, T> diagonal3x3(const vec<N, T> &);
CUDA_LINT_MATRIX mat<C, R, T> operator-(const mat<C, R, T> &);
CUDA_LINT_MATRIX mat<C, R, T> operator+(const mat<C, R, T> &, const mat<C, R, T> &);
CUDA_LINT_MATRIX mat<C, R, T> operator-(const mat<C, R, T> &, const mat<C, R, T> &);
CUDA_LINT_MATRIX vec<R, T> operator*(const mat<C, R, T> &, const __same<vec<C, T>> &);
CUDA_LINT_MATRIX vec<C, T> operator*(const __same<vec<R, T>> &, const mat<C, R, T> &);
template <length_t C, length_t K, length_t R, class T>
CUDA_LINT_GLM mat<C, R, T> operator*(const mat<K, R, T> &, const mat<C, K, T> &);
CUDA_LINT_MATRIX mat<R, C, T> transpose(const mat<C, R, T> &);
CUDA_LINT_MATRIX mat<C, R, T> outerProduct(const vec<R, T> &, const vec<C, T> &);
CUDA_LINT_MATRIX T determinant(const mat<C, R, T> &);
CUDA_LINT_MATRIX T *value_ptr(mat<C, R, T> &a) { return &a[0].x; }
CUDA_LINT_MATRIX qua<T> quat_cast(const mat<C, R, T> &);
CUDA_LINT_QUATERNION qua<T> operator-(const qua<T> &);
CUDA_LINT_QUATERNION vec<3, T> operator*(const qua<T> &, const vec<3, T> &);
CUDA_LINT_QUATERNION vec<3, T> rotate(const qua<T> &, const vec<3, T> &);
CUDA_LINT_QUATERNION T dot(const qua<T> &, const qua<T> &);
CUDA_LINT_QUATERNION T length(const qua<T> &);
CUDA_LINT_QUATERNION mat<3, 3, T> mat3_cast(const qua<T> &);
CUDA_LINT_QUATERNION mat<4, 4, T> mat4_cast(const qua<T> &);
CUDA_LINT_QUATERNION constexpr T epsilon() { return T(sizeof(T) == 4 ? 0x1p-23 : 0x1p-52); }
CUDA_LINT_QUATERNION constexpr T pi() { return T(3.14159265358979323846); }
#undef CUDA_LINT_VECTOR
#undef CUDA_LINT_MATRIX
#undef CUDA_LINT_QUATERNION

// These give a value of their first argument's type.
#define CUDA_LINT_LIKE(NAME)                                                                       \
  template <class T, class... U> CUDA_LINT_GLM T NAME(const T &, const U &...)
CUDA_LINT_LIKE(abs);
CUDA_LINT_LIKE(acos);
CUDA_LINT_LIKE(asin);
CUDA_LINT_LIKE(atan);
CUDA_LINT_LIKE(ceil);
CUDA_LINT_LIKE(clamp);
CUDA_LINT_LIKE(conjugate);
CUDA_LINT_LIKE(cos);
CUDA_LINT_LIKE(cross);
CUDA_LINT_LIKE(exp);
CUDA_LINT_LIKE(floor);
CUDA_LINT_LIKE(fract);
CUDA_LINT_LIKE(inverse);
CUDA_LINT_LIKE(inversesqrt);
CUDA_LINT_LIKE(lerp);
CUDA_LINT_LIKE(log);
CUDA_LINT_LIKE(matrixCompMult);
CUDA_LINT_LIKE(max);
CUDA_LINT_LIKE(min);
CUDA_LINT_LIKE(mix);
CUDA_LINT_LIKE(normalize);
CUDA_LINT_LIKE(pow);
CUDA_LINT_LIKE(radians);
CUDA_LINT_LIKE(reflect);
CUDA_LINT_LIKE(round);
CUDA_LINT_LIKE(sign);
CUDA_LINT_LIKE(sin);
CUDA_LINT_LIKE(slerp);
CUDA_LINT_LIKE(sqrt);
CUDA_LINT_LIKE(tan);
#undef CUDA_LINT_LIKE

#define CUDA_LINT_MAKE(NAME, ...)                                                                  \
  template <class T> CUDA_LINT_GLM __VA_ARGS__ make_##NAME(const T *first) {                       \
    return *reinterpret_cast<const __VA_ARGS__ *>(first);                                          \
  }
CUDA_LINT_MAKE(vec2, vec<2, T>);
CUDA_LINT_MAKE(vec3, vec<3, T>);
CUDA_LINT_MAKE(vec4, vec<4, T>);
CUDA_LINT_MAKE(mat2, mat<2, 2, T>);
CUDA_LINT_MAKE(mat3, mat<3, 3, T>);
CUDA_LINT_MAKE(mat4, mat<4, 4, T>);
CUDA_LINT_MAKE(quat, qua<T>);
#undef CUDA_LINT_MAKE

} // namespace glm

#undef CUDA_LINT_GLM
