// Built as libmkl_rt, whose first call would settle choices that are the program's to make.
#include <cstdlib>

extern "C" int MKL_Set_Interface_Layer(int /*layer*/) { std::abort(); }
extern "C" void MKL_Get_Version_String(char* /*text*/, int /*length*/) { std::abort(); }
extern "C" void ilaver_(int* /*major*/, int* /*minor*/, int* /*patch*/) { std::abort(); }
