// A single task whose loop becomes a pipeline: a shift register, an adder tree and a divider.
//   headrace run moving_average.cl --device fpga-rtl rand:int:4096 out:int:4096 4096
#define TAPS 12

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void moving_average(global const int *samples, global int *averages, int count) {
  int window[TAPS] = {0};
  filter: for (int i = 0; i < count; i++) {
    for (int t = TAPS - 1; t > 0; t--) window[t] = window[t - 1];
    window[0] = samples[i];
    int sum = 0;
    for (int t = 0; t < TAPS; t++) sum += window[t];
    averages[i] = sum / TAPS;
  }
}
