#pragma once

#include <array>
#include <cstddef>

namespace camtrig {

template <class T, std::size_t N>
using Matrix = std::array<std::array<T, N>, N>;

template <class T, std::size_t N>
constexpr T dot(const std::array<T, N>& a, const std::array<T, N>& b) {
  T sum = a[0] * b[0];
  for (std::size_t i = 1; i < N; ++i) sum += a[i] * b[i];
  return sum;
}

template <class T, std::size_t N>
constexpr std::array<T, N> times(const Matrix<T, N>& matrix, const std::array<T, N>& vector) {
  std::array<T, N> product{};
  for (std::size_t i = 0; i < N; ++i) product[i] = dot(matrix[i], vector);
  return product;
}

/// The inverse of `matrix` with `ridge` added to its diagonal. That sum must be positive definite,
/// so Gauss-Jordan elimination needs no pivoting.
template <class T, std::size_t N>
constexpr Matrix<T, N> ridge_inverse(Matrix<T, N> matrix, const std::array<T, N>& ridge) {
  for (std::size_t i = 0; i < N; ++i) matrix[i][i] += ridge[i];
  for (std::size_t pivot = 0; pivot < N; ++pivot) {
    const T scale = 1 / matrix[pivot][pivot];
    matrix[pivot][pivot] = 1;
    for (T& entry : matrix[pivot]) entry *= scale;
    for (std::size_t row = 0; row < N; ++row) {
      if (row == pivot) continue;
      const T factor = matrix[row][pivot];
      matrix[row][pivot] = 0;
      for (std::size_t i = 0; i < N; ++i) matrix[row][i] -= factor * matrix[pivot][i];
    }
  }
  return matrix;
}

}  // namespace camtrig
