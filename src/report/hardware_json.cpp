#include "report/hardware.h"

#include <nlohmann/json.hpp>

namespace headrace::report {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const auto& optional) {
  return optional ? Json(*optional) : Json();
}

Json at(const SourcePosition& position, Json rest) {
  rest.update(Json{{"file", position.file}, {"line", position.line}, {"column", position.column}});
  return rest;
}

Json describe(const FpgaLimit& limit) {
  Json steps = Json::array();
  for (const auto& [position, operation, delay_ns] : limit.steps)
    steps.push_back(at(position, {{"operation", operation}, {"delay_ns", delay_ns}}));
  return {{"cause", limit.cause}, {"steps", steps}, {"advice", limit.advice}};
}

Json describe(const FpgaLoop& loop) {
  constexpr std::array forms{"pipelined", "sequential", "unrolled"};
  Json json = at(loop.position, {{"name", loop.name},
                                 {"form", forms.at(static_cast<std::size_t>(loop.form))},
                                 {"trips", or_null(loop.trips)},
                                 {"latency", or_null(loop.latency)}});
  if (loop.form == FpgaLoop::Form::pipelined)
    json.update(Json{{"target_ii", loop.target_ii},
                     {"ii", loop.ii},
                     {"depth", loop.depth},
                     {"limit", loop.limit ? describe(*loop.limit) : Json()}});
  return json;
}

Json describe(const FpgaMemory& memory) {
  return {{"name", memory.name},           {"kind", memory.kind},   {"words", memory.words},
          {"word_bits", memory.word_bits}, {"banks", memory.banks}, {"ports", memory.ports}};
}

Json describe(const FpgaPipe& pipe) {
  return {{"name", pipe.name},
          {"port", pipe.port},
          {"direction", pipe.is_output ? "out" : "in"},
          {"bits", pipe.bits},
          {"depth", pipe.depth}};
}

Json describe(const VerilogFile& file) {
  return file.name;
}

Json describe(const FpgaRegisters::Argument& argument) {
  return {{"offset", argument.offset},
          {"bytes", argument.bytes},
          {"size_offset", or_null(argument.size_offset)}};
}

Json describe_all(const auto& items) {
  Json list = Json::array();
  for (const auto& item : items)
    list.push_back(describe(item));
  return list;
}

Json describe(const FpgaRegisters& registers) {
  return {{"arguments", describe_all(registers.arguments)},
          {"print_buffer", registers.print_buffer ? describe(*registers.print_buffer) : Json()},
          {"distinct_buffers", registers.distinct_buffers},
          {"dimensions", registers.dimensions},
          {"global_size", registers.global_size},
          {"global_offset", registers.global_offset},
          {"local_size", registers.local_size},
          {"group_count", registers.group_count}};
}

Json describe_cost(const FpgaArea& area, double longest_path_ns) {
  return {{"luts", area.luts},
          {"flip_flops", area.flip_flops},
          {"dsps", area.dsps},
          {"block_rams", area.block_rams},
          {"longest_path_ns", longest_path_ns}};
}

} // namespace

Json hardware_json(const Signature& kernel, const FpgaDesign& design) {
  const FpgaReport& report = design.report;
  return {{"name", kernel.name},
          {"top", design.top},
          {"files", describe_all(design.files)},
          {"loops", describe_all(report.loops)},
          {"memories", describe_all(report.memories)},
          {"pipes", describe_all(design.pipes)},
          {"latency", or_null(report.latency)},
          {"estimate", describe_cost(report.area, report.longest_path_ns)},
          {"synthesis", report.synthesis ? describe_cost(report.synthesis->area,
                                                         report.synthesis->longest_path_ns)
                                         : Json()},
          {"registers", describe(design.registers)}};
}

} // namespace headrace::report
