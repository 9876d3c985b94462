#pragma once

// PETSc's own counts of this rank's copies between host and GPU. They leave out single scalars.

#include <petscsys.h>

struct Copies {
  double to_host = 0;
  double bytes_to_host = 0;
  double to_gpu = 0;
};

template <class Work>
Copies copies_during(Work work) {
#ifdef PETSC_HAVE_CUDA
  const Copies before{petsc_gtoc_ct, petsc_gtoc_sz, petsc_ctog_ct};
  work();
  return {petsc_gtoc_ct - before.to_host, petsc_gtoc_sz - before.bytes_to_host,
          petsc_ctog_ct - before.to_gpu};
#else
  work();
  return {};
#endif
}
