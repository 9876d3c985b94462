#include "model/encoding.hpp"

#include "model/archive.hpp"

namespace label_lint {

// What parsing sets of each struct.
static auto fields(Location& x) { return std::tie(x.file, x.offset, x.line, x.column); }
static auto fields(Span& x) { return std::tie(x.begin, x.end); }
static auto fields(Note& x) { return std::tie(x.where, x.message); }
static auto fields(Edit& x) { return std::tie(x.file, x.span, x.text); }
static auto fields(Target& x) { return std::tie(x.exact, x.pattern); }
static auto fields(Call& x) {
  return std::tie(x.kind, x.where, x.name, x.targets, x.receivers, x.callback_position, x.step,
                  x.in_initialiser, x.is_virtual, x.passes_name, x.resembles_push, x.resembles_pop);
}
static auto fields(Step& x) { return std::tie(x.kind, x.where, x.number, x.key, x.flag, x.value, x.parts); }
static auto fields(Body& x) { return std::tie(x.steps, x.calls); }
static auto fields(LabelSlot& x) { return std::tie(x.span, x.before, x.after); }
static auto fields(LabelParts& x) {
  return std::tie(x.space, x.scope, x.kernel, x.pattern, x.options, x.variant);
}
static auto fields(Site& x) {
  return std::tie(x.kind, x.where, x.expansion, x.verdict, x.callee, x.function, x.spelling, x.suggestion,
                  x.slot, x.notes, x.reported, x.resolved, x.instantiated, x.empty, x.computed);
}
static auto fields(Label& x) { return std::tie(x.kind, x.where, x.value, x.owner, x.function); }
static auto fields(Strings& x) { return std::tie(x.known, x.complete); }
static auto fields(Parameter& x) { return std::tie(x.function, x.position); }
static auto fields(Forward& x) { return std::tie(x.source, x.callee, x.position, x.is_text); }
static auto fields(TextArgument& x) {
  return std::tie(x.position, x.where, x.values, x.computed, x.omitted, x.slot);
}
static auto fields(LongerOverload& x) { return std::tie(x.target, x.position, x.slot); }
static auto fields(Overload& x) {
  return std::tie(x.target, x.where, x.texts, x.longer, x.fits_configuration);
}
static auto fields(WrapperCall& x) {
  return std::tie(x.site, x.caller, x.overloads, x.configured, x.passes_functor);
}
static auto fields(RegionFix& x) { return std::tie(x.edits, x.header); }
static auto fields(EntryPoint& x) { return std::tie(x.declaration, x.heads, x.suggestion, x.fix); }
static auto fields(Function& x) {
  return std::tie(x.kind, x.name, x.scope, x.where, x.body, x.bodies, x.invoked, x.entry, x.reported, x.own,
                  x.instantiated, x.on_device, x.damaged);
}
static auto fields(Class& x) { return std::tie(x.name, x.parts, x.has_destructor, x.takes_name); }
static auto fields(SourceFile& x) { return std::tie(x.hash, x.skipped, x.reported, x.has_errors); }

namespace {

/// The parts of the facts that merge as plain unions.
template <class AnyFacts>
auto unions_of(AnyFacts& x) {
  return std::tie(x.labels, x.kernels, x.public_declarations, x.classes, x.label_parameters,
                  x.kernel_parameters, x.forwards, x.fixed_labels, x.include_folders, x.read_files);
}

/// Writes each element after its length, so that a reader can pass over it.
template <class Container>
void write_records(ArchiveWriter& out, const Container& records) {
  out(records.size());
  for (const auto& record : records) {
    std::string before = std::exchange(out.bytes, {});
    out(record);
    const std::string written = std::exchange(out.bytes, std::move(before));
    out(written);
  }
}

}  // namespace

std::string encode(const Facts& facts, const std::vector<Note>& errors) {
  ArchiveWriter out;
  out(errors);
  out(facts.files);
  write_records(out, facts.sightings);
  write_records(out, facts.functions);
  write_records(out, facts.wrapper_calls);
  write_records(out, facts.overriders);
  std::apply([&](const auto&... parts) { (write_records(out, parts), ...); }, unions_of(facts));
  ArchiveWriter table;
  table(std::vector<std::string>(out.paths.begin(), out.paths.end()));
  return table.bytes + out.bytes;
}

Merger::Unit Merger::merge(std::string_view bytes, bool despite_errors) {
  ArchiveReader in(bytes);
  for (const std::string& path : in.take<std::vector<std::string>>()) in.add_path(path);
  Unit unit{in.take<std::vector<Note>>(), {}};
  if (!unit.errors.empty() && !despite_errors) return unit;
  for (auto& [path, file] : in.take<decltype(facts.files)>()) {
    unit.files.push_back(path);
    facts.add(path, std::move(file));
  }

  std::uint64_t section = 0;
  const auto read_records = [&](auto& container, const auto& add) {
    using Record = typename Mutable<typename std::decay_t<decltype(container)>::value_type>::type;
    ++section;
    for (auto count = in.take<size_t>(); count > 0; --count) {
      const auto size = in.take<size_t>();
      seen_.insert(llvm::xxh3_64bits(in.peek(size)) + section).second ? add(in.take<Record>())
                                                                      : in.skip(size);
    }
  };
  const auto read_union = [&](auto& container) {
    read_records(container, [&](auto record) { container.insert(container.end(), std::move(record)); });
  };
  read_records(facts.sightings, [&](auto record) { facts.add(std::move(record.second)); });
  read_records(facts.functions,
               [&](auto record) { facts.add(record.first.first, std::move(record.second)); });
  read_union(facts.wrapper_calls);
  read_records(facts.overriders, [&](auto record) { facts.overriders[record.first].merge(record.second); });
  std::apply([&](auto&... parts) { (read_union(parts), ...); }, unions_of(facts));
  return unit;
}

}  // namespace label_lint
