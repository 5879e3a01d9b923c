#include "gate/watch.hpp"

#include "gate/arguments.hpp"

namespace callgate::gate {

Watch::Watch(const Gate& gate, std::string_view name, const Context& context)
    : verdict_(gate.resolve(name, context)) {
  if (const Tool* tool = verdict_.tool) {
    stream_ = std::make_unique<schema::Stream>(
        *tool->schema, schema::StreamOptions{.limits = gate.limits(),
                                             .leniency = {tool->coerce, context.strict},
                                             .deferred = deferredProperties(*tool, context.stage)});
  }
}

void Watch::advance(std::string_view arguments, std::vector<schema::Progress>& progress) {
  if (!stream_) {
    return;
  }
  stream_->advance(arguments, progress);
  if (const json::Problem* problem = stream_->problem()) {
    verdict_.problems.push_back(*problem);
    stream_.reset();
  }
}

}  // namespace callgate::gate
