#pragma once
#include "../include/lib.hpp"

inline void not_public() { lib::Impl::second(4); }
