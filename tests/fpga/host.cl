kernel void overlap(global const uint *first, global const uint *second, global uint *out, int n) {
  for (int i = 1; i < n; i++) {
    out[i] = first[i - 1] + second[0];
    out[0] = first[i] + 1;
  }
}

typedef struct { char shift; short steps[5]; long start; } Settings;

kernel void arguments(Settings settings, global const long *optional, global long *out, float3 scale) {
  int id = get_global_id(0);
  long value = settings.start + (settings.steps[id % 5] << settings.shift);
  out[id] = (optional ? value + optional[id] : value) * (long)scale.z;
}
