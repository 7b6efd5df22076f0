#ifndef HEADRACE_MODEL_INTERFACE_H
#define HEADRACE_MODEL_INTERFACE_H

// What a library built from Verilator's output gives the device. It is compiled into both.

struct HeadraceModel {
  /// `waveform` is a file's name or null. Returns null if that file cannot be written.
  void* (*create)(const char* waveform, bool starts_at_random);
  void (*destroy)(void* instance);
  /// A rising edge, which takes in the inputs. The outputs are those of the cycle that it starts.
  void (*clock)(void* instance, const void* inputs, const void* pipe_inputs, void* outputs,
                void* pipe_outputs);
};

#endif
