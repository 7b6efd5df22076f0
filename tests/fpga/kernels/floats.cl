// run: --global 32 rand:float:32 rand:double:32 out:float:32 out:double:32
// ii: 1
#pragma OPENCL FP_CONTRACT OFF
kernel void floats(global const float *x, global const double *y, global float *f, global double *d) {
  int id = get_global_id(0);
  f[id] = x[id] < 0.5f ? floor(x[id] * 100) - id : fmin(x[id], (float)y[id]);
  d[id] = y[id] * x[id] + 1;
}
