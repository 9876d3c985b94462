#pragma once

// What the adapters ask of Tpetra's vectors.

#include <ksparse/support/error.hpp>

#include <Tpetra_MultiVector.hpp>

namespace ksparse::trilinos::detail {

/// Refuses vectors whose length on this rank is not the map's, or that are not `count`.
template <class MultiVector, class Map>
void require_fit(const char* function, const char* argument, const MultiVector& vectors, const Map& map,
                 std::size_t count) {
  const auto rows = static_cast<std::size_t>(map.getMaxLocalIndex() + 1);
  if (vectors.getLocalLength() == rows && vectors.getNumVectors() == count) return;
  ksparse::detail::refuse(
      function, argument, std::to_string(rows) + " x " + std::to_string(count) + " on this rank",
      std::to_string(vectors.getLocalLength()) + " x " + std::to_string(vectors.getNumVectors()));
}

/// `input`, or a copy if its vectors are not one View or `output` would overwrite them.
template <class MultiVector>
Teuchos::RCP<const MultiVector> readable(const MultiVector& input, const MultiVector& output) {
  if (input.isConstantStride() && !input.aliases(output)) return Teuchos::rcpFromRef(input);
  return Teuchos::rcp(new MultiVector(input, Teuchos::Copy));
}

/// Work vectors that are kept from call to call.
template <class MultiVector>
class WorkVectors {
 public:
  MultiVector& get(const Teuchos::RCP<const typename MultiVector::map_type>& map, std::size_t count) {
    if (vectors_.is_null() || vectors_->getMap() != map || vectors_->getNumVectors() != count)
      vectors_ = Teuchos::rcp(new MultiVector(map, count));
    return *vectors_;
  }

 private:
  Teuchos::RCP<MultiVector> vectors_;
};

}  // namespace ksparse::trilinos::detail
