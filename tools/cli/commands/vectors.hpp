#pragma once

// What reports say of vectors.

#include <ksparse/io/host_matrix.hpp>

#include <complex>
#include <string>

namespace ksparse::cli {

std::complex<double> element(const HostArray& array, std::int64_t index);

/// The 2-norm of each column.
std::vector<double> norms(const HostArray& array);

/// The largest, or NaN if there is one.
double worst_of(const std::vector<double>& values);

/// 2.5 or 1-2i, to six digits.
std::string scalar_text(std::complex<double> value);

/// The shape, and the start of the first column.
std::string glimpse(const HostArray& array);

}  // namespace ksparse::cli
