#include <ksparse/io/signatures.hpp>

#include <array>

namespace ksparse::detail {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  const char* cause;
};

constexpr std::string_view zip = "PK\x03\x04"sv;

constexpr std::array signatures{
    Signature{0, "\xff\xfe"sv, "the text is UTF-16; save it as UTF-8 or ASCII"},
    Signature{0, "\xfe\xff"sv, "the text is UTF-16; save it as UTF-8 or ASCII"},
    Signature{257, "ustar\0"sv, "this is a tar archive; unpack it and give the matrix file inside"},
    Signature{257, "ustar  \0"sv, "this is a tar archive; unpack it and give the matrix file inside"},
    Signature{0, zip, "this is a zip archive; unpack it and give the matrix file inside"},
    Signature{0, "\x1f\x8b"sv, "the file was gzipped twice; unpack it once"},
    Signature{4, "1AY&SY"sv, "this is bzip2 data, and only gzip is read; unpack it"},
    Signature{0, "\xfd\x37zXZ"sv, "this is xz data, and only gzip is read; unpack it"},
    Signature{0, "\x28\xb5\x2f\xfd"sv, "this is zstd data, and only gzip is read; unpack it"},
    Signature{0, "\x89HDF\r\n"sv, "this is an HDF5 file; have its writer save Matrix Market or triplets"},
    Signature{0, "\x93NUMPY"sv,
              "this is a NumPy .npy file; convert it with: python3 -c \"import sys, numpy, scipy.io; "
              "scipy.io.mmwrite('converted.mtx', numpy.c_[numpy.load(sys.argv[1])], precision=17)\" FILE"},
    Signature{0, "MATLAB 5.0 MAT-file"sv,
              "this is a MATLAB .mat file; convert its variable A with: python3 -c \"import sys, scipy.io; "
              "scipy.io.mmwrite('converted.mtx', scipy.io.loadmat(sys.argv[1])['A'], precision=17)\" FILE"},
    Signature{0, "MATLAB 7.3 MAT-file"sv,
              "this is a MATLAB 7.3 .mat file; convert its variable A, in MATLAB, with: [i, j, v] = find(A); "
              "t = [i j v]; save converted.txt t -ascii -double"},
};

/// A zip archive names its first member at byte 30.
bool is_npz(std::string_view start) {
  if (start.size() < 30 || start.substr(0, zip.size()) != zip) return false;
  return start.substr(30, static_cast<unsigned char>(start[26])).find(".npy") != std::string_view::npos;
}

}  // namespace

const char* why_unreadable(std::string_view start) {
  if (is_npz(start)) {
    return "this is a SciPy .npz file; convert it with: python3 -c \"import sys, scipy.io, scipy.sparse; "
           "scipy.io.mmwrite('converted.mtx', scipy.sparse.load_npz(sys.argv[1]), precision=17)\" FILE";
  }
  for (const auto& [offset, bytes, cause] : signatures) {
    if (offset < start.size() && start.substr(offset, bytes.size()) == bytes) return cause;
  }
  if (start.substr(0, 256).find('\0') == std::string_view::npos) return nullptr;
  return "this is binary data or UTF-16, not UTF-8 or ASCII text";
}

}  // namespace ksparse::detail
