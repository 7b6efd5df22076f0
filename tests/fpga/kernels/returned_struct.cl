// run: --global 8 rand:int:8 out:int:80
// A struct with padding is one value until it reaches memory.
typedef struct { int count; struct { char tag; int value; } parts[4]; int total; } Summary;

Summary summarise(int x) {
  Summary summary = {x & 3};
  for (int i = 0; __builtin_expect(i <= summary.count, 1); i++)
    summary.total += summary.parts[i].value = x >> i;
  return summary;
}

kernel void returned_struct(global const int *in, global int *out) {
  int id = get_global_id(0);
  Summary summary = summarise(in[id]);
  out[10 * id] = summary.total;
  for (int i = 0; i <= summary.count; i++) out[10 * id + 1 + i] = summary.parts[i].value;
}
