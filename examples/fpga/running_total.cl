// Two kernels that run at the same time, joined by a pipe.
//   headrace run running_total.cl --device fpga-sw --kernel feed rand:int:4096 4096 --kernel total out:long:4096 4096
pipe int numbers __attribute__((xcl_reqd_pipe_depth(32)));

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void feed(global const int *values, int count) {
  for (int i = 0; i < count; i++) write_pipe_block(numbers, &values[i]);
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void total(global long *totals, int count) {
  long sum = 0;
  for (int i = 0; i < count; i++) {
    int value;
    read_pipe_block(numbers, &value);
    totals[i] = sum += value;
  }
}
