// run: --global 4,6,4 --local 2,3,2 out:uint:96
// ii: 1
// The kernel's name and those of its variables mean something else in Verilog.
kernel void table(global uint *wire) {
  uint advance = get_work_dim();
  for (uint reg = 0; reg < 3; reg++)
    advance = advance * 7 + get_local_id(reg) + 3 * get_group_id(reg) + get_num_groups(reg) +
              get_local_size(reg) * get_global_size(reg) + get_global_offset(reg);
  wire[(get_global_id(2) * 6 + get_global_id(1)) * 4 + get_global_id(0)] = advance;
}
