#include "app/planning/live_session.hpp"
#include "capi/handles.hpp"

#include <fmt/format.h>

#include <set>

struct segue_session {
    segue_session(std::shared_ptr<const segue::Source> played, std::optional<segue::Target> target,
                  const segue_options& options)
        : source(std::move(played)),
          live(*source, std::move(target), options.job.script, options.job.planOptions.rate,
               options.job.planOptions.resampling) {}

    void addNewDiagnostics(segue_report& report) {
        for (const segue::Diagnostic& diagnostic : live.diagnostics()) {
            if (reported.insert(describe(diagnostic)).second) {
                report.add({&diagnostic, 1});
            }
        }
    }

    std::shared_ptr<const segue::Source> source;
    segue::LiveSession live;
    std::set<std::string> reported;
};

using segue::capi::guarded;
using segue::capi::required;

namespace {

void postChange(segue_session* session, const segue::Change& change, segue::Milliseconds ramp,
                int64_t* frame) {
    const segue::FramePos at = required(session, "session")->live.post(change, ramp);
    if (frame != nullptr) {
        *frame = at.index;
    }
}

} // namespace

segue_status segue_session_start(const segue_source* source, const char* target,
                                 const segue_options* options, segue_session** session,
                                 segue_report* report) {
    return guarded(report, [&](segue_report& out) {
        *required(session, "session") = nullptr;
        const auto& played = required(source, "source")->source;
        std::optional<segue::Target> found;
        if (target != nullptr) {
            found = segue::capi::findTarget(*played, target, out);
        }
        auto handle = std::make_unique<segue_session>(played, std::move(found),
                                                      segue::capi::orDefaults(options));
        handle->addNewDiagnostics(out);
        *session = handle.release();
    });
}

void segue_session_close(segue_session* session) {
    delete session;
}

segue_status segue_session_post(segue_session* session, const char* name, int64_t* frame,
                                segue_report* report) {
    return guarded(report, [&](segue_report&) {
        postChange(session, {required(name, "name"), std::nullopt}, {}, frame);
    });
}

segue_status segue_session_set(segue_session* session, const char* group, const char* value,
                               int64_t* frame, segue_report* report) {
    return guarded(report, [&](segue_report&) {
        postChange(session, {required(group, "group"), required(value, "value")}, {}, frame);
    });
}

segue_status segue_session_set_parameter(segue_session* session, const char* name, double value,
                                         double ramp_seconds, int64_t* frame,
                                         segue_report* report) {
    return guarded(report, [&](segue_report&) {
        if (!std::isfinite(value)) {
            segue::capi::throwInvalid("value is not a finite number");
        }
        postChange(session,
                   {fmt::format("parameter:{}", required(name, "name")), fmt::to_string(value)},
                   segue::capi::checkedSeconds(ramp_seconds, "ramp_seconds"), frame);
    });
}

segue_status segue_session_pull(segue_session* session, float* stereo, size_t frames,
                                segue_report* report) {
    return guarded(report, [&](segue_report& out) {
        required(session, "session");
        if (frames > 0) {
            session->live.pull({required(stereo, "stereo"), frames * 2});
        }
        out.add(session->live.takeMarkers(), {});
        session->addNewDiagnostics(out);
    });
}

int64_t segue_session_position(const segue_session* session) {
    return session != nullptr ? session->live.position().index : 0;
}

int32_t segue_session_ended(const segue_session* session) {
    return session == nullptr || session->live.ended() ? 1 : 0;
}
