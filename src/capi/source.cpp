#include "base/files.hpp"
#include "capi/handles.hpp"
#include "reports/reports.hpp"

namespace segue::capi {
namespace {

const std::vector<segue_object>& objectsOf(const segue_source& handle) {
    guarded(nullptr, [&](segue_report&) {
        std::call_once(handle.objectsListed, [&] {
            const Source& source = *handle.source;
            const std::vector<Target> targets = listTargets(source.score());
            std::vector<segue_object> objects;
            objects.reserve(targets.size());
            for (const Target& target : targets) {
                objects.push_back({.name = handle.texts.keep(target.identity.name),
                                   .path = handle.texts.keep(target.identity.label()),
                                   .type = handle.texts.keep(nameOf(target.type)),
                                   .target = handle.texts.keep(spellTarget(source.names(), target)),
                                   .id = target.identity.id});
            }
            handle.objects = std::move(objects);
        });
    });
    return handle.objects;
}

} // namespace

Target findTarget(const Source& source, std::string_view typed, segue_report& report) {
    Diagnostics notes;
    Target target = resolveTarget(source.names(), typed, notes);
    report.add(notes.all());
    return target;
}

void renderTarget(const Source& source, std::string_view typed, const segue_options& options,
                  const Progress& progress, segue_report& report) {
    Batch batch{.jobs = {options.job}, .threads = options.source.jobs};
    batch.jobs.front().target = typed;
    if (options.job.renderOptions.output.empty()) {
        throwInvalid("the output is empty");
    }
    const JobResult result = renderBatch(source, batch, progress).front();
    report.add(result.rendered.diagnostics);
    if (result.failure) {
        throw Error(*result.failure);
    }
    report.add(result.markers, {});
}

Progress progressOf(segue_progress callback, void* userData) {
    return [=](double done) { return callback == nullptr || callback(done, userData) == 0; };
}

} // namespace segue::capi

using segue::capi::guarded;
using segue::capi::required;

segue_status segue_source_open(const char* path, const segue_options* options,
                               segue_source** source, segue_report* report) {
    return guarded(report, [&](segue_report& out) {
        *required(source, "source") = nullptr;
        auto handle = std::make_unique<segue_source>();
        handle->source = std::make_shared<segue::Source>(segue::toPath(required(path, "path")),
                                                         segue::capi::orDefaults(options).source);
        out.add(handle->source->diagnostics());
        *source = handle.release();
    });
}

void segue_source_close(segue_source* source) {
    delete source;
}

size_t segue_source_object_count(const segue_source* source) {
    return source != nullptr ? segue::capi::objectsOf(*source).size() : 0;
}

const segue_object* segue_source_object(const segue_source* source, size_t index) {
    return source != nullptr ? segue::capi::itemAt(segue::capi::objectsOf(*source), index)
                             : nullptr;
}

const char* segue_source_json(const segue_source* source) {
    const segue_status status = guarded(nullptr, [&](segue_report&) {
        std::call_once(required(source, "source")->jsonListed,
                       [&] { source->json = segue::listJson(*source->source); });
    });
    return status == SEGUE_OK ? source->json.c_str() : "";
}

segue_status segue_render(const segue_source* source, const char* target, const char* output,
                          const segue_options* options, segue_progress progress, void* user_data,
                          segue_report* report) {
    return guarded(report, [&](segue_report& out) {
        segue_options settings = segue::capi::orDefaults(options);
        settings.job.renderOptions.output = segue::toPath(required(output, "output"));
        segue::capi::renderTarget(*required(source, "source")->source,
                                  target != nullptr ? target : "", settings,
                                  segue::capi::progressOf(progress, user_data), out);
    });
}
