// The parts of the Xilinx dialect that Clang can only take as macros. xilinx_hints.cpp has the rest.

// Its arguments are not expressions.
#define __headrace_quote(...) #__VA_ARGS__
#define xcl_dependence(...) xcl_dependence(__headrace_quote(__VA_ARGS__))

// Clang's own attribute is an error beside a loop's label.
#define opencl_unroll_hint __headrace_unroll_hint

#ifdef cl_headrace_fpga
#define __xilinx__ 1

// A pipe is a variable that is declared and never defined. pipes.cpp lowers these two functions,
// which return 0 once a word has moved.
#define pipe __attribute__((annotate("headrace.pipe"))) extern __constant
int __headrace_read_pipe(__constant void* variable, __private void* word, int blocks);
int __headrace_write_pipe(__constant void* variable, __private void* word, int blocks);

#define __headrace_declare_word(p, pointer)                                                        \
  _Static_assert(sizeof(p) == sizeof *(pointer), "a pipe's words have another size than this");    \
  __typeof_unqual__(*(pointer)) __word

#define __headrace_read(p, to, blocks)                                                             \
  ({                                                                                               \
    __headrace_declare_word(p, to);                                                                \
    __typeof_unqual__(&*(to)) __to = (to);                                                         \
    const int __status = __headrace_read_pipe(&(p), &__word, blocks);                              \
    if (blocks || __status == 0)                                                                   \
      *__to = __word;                                                                              \
    __status;                                                                                      \
  })

#define __headrace_write(p, from, blocks)                                                          \
  ({                                                                                               \
    __headrace_declare_word(p, from) = *(from);                                                    \
    __headrace_write_pipe(&(p), &__word, blocks);                                                  \
  })

#define read_pipe(p, to) __headrace_read(p, to, 0)
#define read_pipe_block(p, to) __headrace_read(p, to, 1)
#define write_pipe(p, from) __headrace_write(p, from, 0)
#define write_pipe_block(p, from) __headrace_write(p, from, 1)
#endif
