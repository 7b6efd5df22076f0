// Follows Clang's opencl-c-base.h in front of every program.

// The specification wants a constant expression, and Clang's as_float(INT_MAX) is none.
#undef NAN
#define NAN (__builtin_nanf(""))
