// A scaled sum of two vectors. The range is the shape of the result.
//
//   headrace run saxpy.cl 2.5 rand:float:1000000 rand:float:1000000 out:float:1000000
kernel void saxpy(float a, global const float* x, global const float* y, global float* result) {
  size_t i = get_global_id(0);
  result[i] = a * x[i] + y[i];
}
