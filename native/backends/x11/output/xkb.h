#pragma once

// The header names a field `explicit`, which C++ reserves.
#define explicit explicit_  // NOLINT(clang-diagnostic-keyword-macro)
#include <xcb/xkb.h>
#undef explicit
