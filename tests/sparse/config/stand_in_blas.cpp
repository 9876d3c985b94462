// Built as libopenblas: a library whose version only the running program can know.
extern "C" const char* openblas_get_config() { return "OpenBLAS 9.8.7"; }

extern "C" void ilaver_(int* major, int* minor, int* patch) {
  *major = 3;
  *minor = 21;
  *patch = 4;
}
