// run: --global 64 rand:ulong:128 out:ulong:1024
// ii: 2
// Each integer built-in, on all 64 bits.
kernel void integers(global const ulong2 *in, global ulong2 *out) {
  int id = get_global_id(0);
  ulong a = in[id].x * 0x9e3779b97f4a7c15, b = (in[id].y * 0xc2b2ae3d27d4eb4f) >> (id & 63);
  global ulong2 *mine = out + 8 * id;
  mine[0] = (ulong2)(mul_hi(a, b), (long)a * (int)b);
  mine[1] = (ulong2)(clz(b) + 100 * popcount(a), rotate(a, b) ^ rotate((uint)a, 5u));
  mine[2] = (ulong2)(add_sat((int)a, (int)b), sub_sat((ushort)a, (ushort)b));
  mine[3] = (ulong2)(add_sat(a, b), sub_sat((long)a, (long)b));
  mine[4] = (ulong2)(abs((char)a) + abs_diff((int)a, (int)b), (long)a >> (b & 63));
  mine[5] = (ulong2)((int)a / 7 + (uint)b % 1000, (short)a / ((char)b | 1));
  mine[6] = (ulong2)(clamp((int)a, -1000, (int)(b & 0xfffffff)), hadd(a, b) * 15);
  mine[7] = (ulong2)(as_ulong(as_uchar8(a).s76543210), mad_sat((short)a, (short)b, (short)id));
}
