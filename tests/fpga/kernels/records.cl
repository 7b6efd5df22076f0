// run: --global 8 rand:uchar:512 out:uchar:512 1,2,3,4
// Structs, unions and vectors, moved in pieces of every size and alignment.
typedef struct { char tag; short3 place; long weight; uchar name[5]; } Record;
typedef struct __attribute__((packed)) { char pad; int value; } Packed;

kernel void records(global const uchar *in, global uchar *out, int4 bias) {
  int id = get_global_id(0);
  Record own = ((global const Record *)in)[id], some[3] = {0};
  some[id % 3] = own;
  some[own.name[0] % 3].name[id % 5] += 3;
  union { uint words[4]; uchar bytes[16]; ushort8 all; } mixed;
  mixed.all = vload8(0, (global const ushort *)in + id);
  mixed.bytes[own.tag & 15] = some[1].name[2];
  global uchar *mine = out + 64 * id;
  int4 sum = as_int4(mixed.all) + bias.wzyx + ((global const Packed *)in)[id].value;
  *(global int4 *)mine = sum;
  vstore3(some[id & 1].place * (short)3, 0, (global short *)(mine + 18));
  ((global Packed *)(mine + 26))->value = mixed.words[id & 3] + sum[own.name[1] & 3];
  *(global long4 *)(mine + 32) = ((global const long16 *)in)[id & 3].s05af + own.weight;
}
