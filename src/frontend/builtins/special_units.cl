// What a GPU's special-function units do better. These replace the other files' functions when
// LoadOptions::has_special_units is set.
//
// The units' logarithm, sine and cosine have a bounded absolute error, which near a zero is no
// bound in ulps. So they serve only the native_ functions.

#include "exponential.h"

BUILTIN float exp(float x) {
  return unit_power(x, M_LOG2E, 0);
}

BUILTIN float exp10(float x) {
  return unit_power(x, M_LN10 / M_LN2, 0);
}

BUILTIN float exp2(float x) {
  return __nvvm_ex2_approx_f(x);
}

#define EXPONENTIALS(kind)                                                                         \
  BUILTIN float kind##_exp2(float x) {                                                             \
    return __nvvm_ex2_approx_ftz_f(x);                                                             \
  }                                                                                                \
  BUILTIN float kind##_exp(float x) {                                                              \
    return kind##_exp2(x * M_LOG2E_F);                                                             \
  }                                                                                                \
  BUILTIN float kind##_exp10(float x) {                                                            \
    return kind##_exp2(x * (float)(M_LN10 / M_LN2));                                               \
  }
EXPONENTIALS(native)
EXPONENTIALS(half)

BUILTIN float native_log2(float x) {
  return __nvvm_lg2_approx_ftz_f(x);
}

BUILTIN float native_log(float x) {
  return native_log2(x) * M_LN2_F;
}

BUILTIN float native_log10(float x) {
  return native_log2(x) * (float)(M_LN2 / M_LN10);
}

BUILTIN float native_powr(float x, float y) {
  return native_exp2(y * native_log2(x));
}

BUILTIN float native_recip(float x) {
  return __nvvm_rcp_approx_ftz_f(x);
}

BUILTIN float native_divide(float x, float y) {
  return x * native_recip(y);
}

BUILTIN float native_sqrt(float x) {
  return __nvvm_sqrt_approx_ftz_f(x);
}

BUILTIN float native_rsqrt(float x) {
  return __nvvm_rsqrt_approx_ftz_f(x);
}

BUILTIN float native_sin(float x) {
  return __nvvm_sin_approx_ftz_f(x);
}

BUILTIN float native_cos(float x) {
  return __nvvm_cos_approx_ftz_f(x);
}

BUILTIN float native_tan(float x) {
  return native_divide(native_sin(x), native_cos(x));
}
