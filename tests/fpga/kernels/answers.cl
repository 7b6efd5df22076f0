// run: --kernel server --global 1 out:int:40 40 --kernel client --global 1 rand:int:40 out:int:40 40
// device: fpga-sw
// ii: 2
// Each question waits for the answer to the last, so the server's pipeline must run on while its
// first stage finds the pipe empty, and still keep its two stores off one port.
pipe int questions __attribute__((xcl_reqd_pipe_depth(16)));
pipe int answers __attribute__((xcl_reqd_pipe_depth(16)));

kernel void server(global int *log, int n) {
  for (int i = 0; i < n; i++) {
    int question;
    read_pipe_block(questions, &question);
    int answer = question * question * 12345 + i;
    log[i] = answer;
    log[i / 2] = question;
    write_pipe_block(answers, &answer);
  }
}

kernel void client(global const int *in, global int *out, int n) {
  for (int i = 0, answer = 0; i < n; i++) {
    int question = in[i] + answer;
    write_pipe_block(questions, &question);
    read_pipe_block(answers, &answer);
    out[i] = answer;
  }
}
