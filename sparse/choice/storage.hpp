#pragma once

#include <string>

namespace ksparse {

/// The format in which a plan or a smoother keeps its matrix.
enum class StorageKind {
  automatic,  ///< chosen by back end, matrix and options
  sell,       ///< sliced ELLPACK; any matrix
  dia,        ///< by diagonals; a matrix that lies on at most 127
  csr         ///< compressed rows; any matrix, on any back end
};

/// "automatic", "sell", "dia" or "csr".
const char* to_string(StorageKind kind);

struct StorageChoice {
  StorageKind kind = StorageKind::automatic;  ///< never `automatic` once it is made
  std::string reason;                         ///< one line, for people to read
};

}  // namespace ksparse
