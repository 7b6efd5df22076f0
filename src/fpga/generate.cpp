#include "fpga/generate.h"

#include "fpga/estimate.h"
#include "fpga/graph/balance.h"
#include "fpga/graph/fit.h"
#include "fpga/graph/narrow.h"
#include "fpga/graph/translate.h"
#include "fpga/memory/orders.h"
#include "fpga/memory/ports.h"
#include "fpga/operators/operators.h"
#include "fpga/prepare/accesses.h"
#include "fpga/prepare/exit_tests.h"
#include "fpga/prepare/loop_hints.h"
#include "fpga/prepare/range.h"
#include "fpga/prepare/unroll.h"
#include "fpga/rtl/registers.h"
#include "fpga/rtl/top.h"
#include "frontend/frontend.h"
#include "transform/buffer_alias.h"
#include "transform/legalise.h"
#include "transform/scalarise.h"
#include "transform/simplify.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <fmt/format.h>

using namespace llvm;
using namespace headrace::transform;

namespace headrace::fpga {
namespace {

constexpr double least_clock_mhz = 1;
constexpr double most_clock_mhz = 500;

const std::string combine = "instcombine<no-verify-fixpoint>";
const std::string tidy = "sroa,early-cse<memssa>," + combine +
                         ",simplifycfg,loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),"
                         "early-cse<memssa>,loop-simplify,lcssa";
const std::string structure = "lower-switch,unreachableblockelim,fix-irreducible";

class Generator {
public:
  Generator(const FpgaRequest& request, Warnings& warnings)
      : request_(request), warnings_(warnings), passes_(nullptr),
        timing_{find_part(request.part), static_cast<Picoseconds>(1e6 / request.clock_mhz),
                request.relax_ii_for_timing} {}

  FpgaDesign run() {
    const auto [module, source] = frontend::load_kernel(
        context_, request_.bitcode, request_.kernel.name, {.fuse_multiply_add = false});
    kernel_.name = request_.kernel.name;
    if (const DISubprogram* place = source->getSubprogram())
      position_ = {place->getFilename().str(), place->getLine()};
    kernel_.loops = list_source_loops(*source);
    const Partitions partitions = read_partitions(*source, warnings_);
    const WorkItem item = optimise_work_item(*source);
    Function& function = cover_range(item);
    const OperationNames names = lower_to_integers(function);

    std::vector<std::uint64_t> local_sizes;
    for (const WorkItem::LocalVariable& local : item.locals)
      design_.local_bytes += local_sizes.emplace_back(local.size);
    const Objects objects(function, {request_, partitions, local_sizes}, kernel_);
    kernel_.has_ordered_mode = needs_ordered_mode(objects, request_);
    passes_.analyse([&](FunctionAnalysisManager& analyses) {
      warn_of_unknown_arrays(analyses.getResult<LoopAnalysis>(function), objects);
      translate(function, analyses, {objects, names, synchronises_}, kernel_);
    });
    optimise_graph();
    assign_ports(kernel_);
    const std::vector<Pipeline> pipelines = schedule_kernel(kernel_, timing_);

    design_.report = estimate(kernel_, pipelines);
    design_.report.part = request_.part;
    design_.report.clock_mhz = request_.clock_mhz;
    write_verilog(kernel_, pipelines, design_);
    if (design_.has_memory_port)
      design_.report.longest_path_ns =
          std::max(design_.report.longest_path_ns, timing_.part.memory_units / 1000.0);
    design_.registers = kernel_.registers;
    design_.sites = kernel_.sites;
    warn_of_misses(function);
    return std::move(design_);
  }

private:
  WorkItem optimise_work_item(Function& source) {
    const Summary summary = tidy_kernel(source, passes_);
    kernel_.registers = lay_out_registers(request_.kernel, summary.prints);
    design_.writes = summary.writes;
    design_.sees_groups = summary.sees_groups;
    LaunchFacts facts{.distinct_buffers = request_.distinct_buffers};
    design_.max_group_size = request_.max_group_size;
    if (const std::optional<Size3>& required = request_.kernel.required_group_size) {
      std::ranges::copy(*required, facts.local_size.begin());
      design_.max_group_size = (*required)[0] * (*required)[1] * (*required)[2];
    }
    range_ = {facts.local_size, design_.max_group_size};

    const WorkItem item = specialise(source, facts);
    Function& function = *item.function;
    for (const auto [parameter, argument] : zip(request_.kernel.parameters, function.args()))
      if (parameter.is_restrict)
        mark_distinct(argument);
    for (unsigned dimension = 0; dimension < 3; ++dimension)
      kernel_.has_work_items |=
          !item.global_id(dimension)->use_empty() || !item.local_id(dimension)->use_empty();

    split_vectors(function);
    passes_.run(function, structure + ",lower-expect," + tidy + ",correlated-propagation," + tidy);
    unroll_loops(function, passes_, tidy, kernel_.has_work_items, warnings_);
    passes_.run(function, "loop(narrow-indvars,loop-deletion),gvn,dse," + tidy);
    expand_block_moves(function);
    split_vectors(function);
    passes_.run(function, "adce,simplifycfg," + structure + ",loop-simplify,lcssa");
    dump("1-work-item", function);
    return item;
  }

  void split_vectors(Function& function) {
    keep_vector_accesses_whole(function);
    scalarise(function, passes_);
  }

  Function& cover_range(const WorkItem& item) {
    Function& function = run_whole_range(item, range_, passes_);
    inline_calls(function);
    synchronises_ = lower_atomics(function);
    check(function);
    passes_.run(function, "sroa,early-cse," + combine + ",simplifycfg,loop-mssa(licm)," +
                              "early-cse<memssa>,adce,simplifycfg," + structure);
    hasten_exit_tests(function, passes_);
    dump("2-range", function);
    return function;
  }

  OperationNames lower_to_integers(Function& function) {
    expand_block_moves(function);
    split_vectors(function);
    remove_hints(function);
    split_unaligned_accesses(function);
    OperationNames names = name_operations(function);
    expand_operators(function);
    dump("3-integers", function);
    return names;
  }

  void optimise_graph() {
    narrow(kernel_);
    for (Segment& segment : kernel_.segments) {
      balance_chains(segment);
      fit_operations(segment, timing_.part, timing_.period);
    }
    narrow(kernel_);
  }

  void warn_of_unknown_arrays(const LoopInfo& loops, const Objects& objects) {
    for (const Loop* loop : loops.getLoopsInPreorder())
      for (const StringRef array : arrays_in_hints(*loop))
        if (none_of(objects.all(), [&](const Object& object) { return object.name == array; }))
          warnings_.add(position_of(loop->getStartLoc()),
                        fmt::format("xcl_dependence is not followed: no memory is named '{}'. Name "
                                    "the array or the kernel's parameter, not a pointer to it",
                                    array.str()));
  }

  void warn_of_misses(const Function& function) {
    if (function.hasFnAttribute("headrace.dataflow"))
      warnings_.add(position_, "xcl_dataflow is not followed: the functions run one after another. "
                               "To overlap them, make each a kernel and join them with pipes");
    for (const KernelLoop& loop : kernel_.loops)
      if (loop.is_hinted && loop.report.form == FpgaLoop::Form::sequential)
        warnings_.add(loop.report.position,
                      "this loop is not pipelined, because it still holds another");
    const auto pipelines_range = [](const KernelLoop& loop) {
      return loop.is_range && loop.report.form == FpgaLoop::Form::pipelined;
    };
    if (function.hasFnAttribute("headrace.pipeline_workitems") &&
        none_of(kernel_.loops, pipelines_range))
      warnings_.add(position_, "the work-items are not pipelined, because they still hold a loop");
    const double period_ns = timing_.period / 1000.0;
    if (design_.report.longest_path_ns > period_ns)
      warnings_.add(position_,
                    fmt::format("kernel '{}' has a path of about {:.2f} ns, and the "
                                "clock's period is {:.2f} ns",
                                kernel_.name, design_.report.longest_path_ns, period_ns));
  }

  /// LLVM's passes may crash on invalid code, which would take the host with them.
  static void check(const Function& function) {
    std::string faults;
    if (raw_string_ostream stream(faults); verifyFunction(function, &stream))
      throw InternalError("the loops over the range are invalid: " + faults);
  }

  void dump(std::string_view stage, const Function& function) const {
    if (!request_.dump.wants(DumpKind::ir))
      return;
    std::string text;
    raw_string_ostream(text) << *function.getParent();
    request_.dump.write(DumpKind::ir, fmt::format("{}.ll", stage), text);
  }

  const FpgaRequest& request_;
  Warnings& warnings_;
  LLVMContext context_;
  LlvmPasses passes_;
  Timing timing_;

  SourcePosition position_;
  RangeOptions range_;
  bool synchronises_ = false;
  Kernel kernel_;
  FpgaDesign design_;
};

} // namespace

FpgaResult generate(const FpgaRequest& request) {
  if (!(request.clock_mhz >= least_clock_mhz && request.clock_mhz <= most_clock_mhz))
    throw InputError(fmt::format("the clock is {} MHz, but must be from {} to {}",
                                 request.clock_mhz, least_clock_mhz, most_clock_mhz));
  Warnings warnings;
  try {
    FpgaDesign design = Generator(request, warnings).run();
    return {std::move(design), warnings.text()};
  } catch (const SourceError& error) {
    return {std::nullopt, warnings.text() + error.what()};
  }
}

} // namespace headrace::fpga
