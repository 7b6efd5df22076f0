// The Mandelbrot set: neighbouring work-items leave the loop at different times.
//
//   headrace run mandelbrot.cl out:uchar:768x1024=mandelbrot.npy 255
kernel void mandelbrot(global uchar* image, int limit) {
  int x = get_global_id(0), y = get_global_id(1);
  int width = get_global_size(0), height = get_global_size(1);
  float2 c = (float2)(3.2f * x / width - 2.2f, 2.4f * y / height - 1.2f);
  float2 z = 0;
  int steps = 0;
  while (steps < limit && dot(z, z) < 4) {
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    ++steps;
  }
  image[y * width + x] = steps;
}
