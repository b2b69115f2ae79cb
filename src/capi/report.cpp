#include "capi/report.hpp"

#include "app/progress.hpp"

namespace segue::capi {
namespace {

static_assert(static_cast<int>(Severity::note) == SEGUE_NOTE &&
              static_cast<int>(Severity::warning) == SEGUE_WARNING &&
              static_cast<int>(Severity::error) == SEGUE_ERROR);

segue_status fail(segue_report& report, const Error& error) {
    Diagnostic cause = error.diagnostic;
    cause.severity = Severity::error;
    report.add({&cause, 1});
    report.message = report.diagnostics.back().text;
    return isCancellation(error)                           ? SEGUE_CANCELLED
           : cause.kind == DiagnosticKind::invalidArgument ? SEGUE_INVALID_ARGUMENT
                                                           : SEGUE_FAILED;
}

segue_status run(segue_report& report, const std::function<void(segue_report&)>& work) {
    report.message = "";
    report.diagnostics.clear();
    report.markers.clear();
    report.json.clear();
    report.texts.clear();
    try {
        work(report);
        return *report.message == '\0' ? SEGUE_OK : SEGUE_FLAWED;
    } catch (const Error& error) {
        return fail(report, error);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return fail(report, Error({.kind = DiagnosticKind::unexpected, .message = error.what()}));
    }
}

} // namespace

void throwInvalid(std::string message, std::string cure) {
    throw Error({.kind = DiagnosticKind::invalidArgument,
                 .message = std::move(message),
                 .cure = std::move(cure)});
}

segue_status guarded(segue_report* report,
                     const std::function<void(segue_report&)>& work) noexcept {
    const auto giveUp = [&](const char* message, segue_status status) {
        if (report != nullptr) {
            report->message = message;
        }
        return status;
    };
    try {
        std::optional<segue_report> unread;
        return run(report != nullptr ? *report : unread.emplace(), work);
    } catch (const std::bad_alloc&) {
        return giveUp("out of memory", SEGUE_OUT_OF_MEMORY);
    } catch (...) {
        return giveUp("a callback threw an exception", SEGUE_FAILED);
    }
}

} // namespace segue::capi

void segue_report::add(std::span<const segue::Diagnostic> more) {
    for (const segue::Diagnostic& one : more) {
        diagnostics.push_back({.text = texts.keep(describe(one)),
                               .kind = nameOf(one.kind).data(),
                               .message = texts.keep(one.message),
                               .file = texts.keep(one.file),
                               .object = texts.keep(one.object),
                               .cure = texts.keep(one.cure),
                               .severity = static_cast<std::int32_t>(one.severity),
                               .line = one.line});
        if (one.severity == segue::Severity::error && *message == '\0') {
            message = diagnostics.back().text;
        }
    }
}

void segue_report::add(std::span<const segue::Marker> more, segue::FramePos origin) {
    for (const segue::Marker& one : more) {
        markers.push_back(
            {(one.at - origin).count, texts.keep(one.label()), texts.keep(one.reason)});
    }
}

const char* segue_version() {
    return SEGUE_VERSION;
}

segue_report* segue_report_create() {
    segue_report* report = nullptr;
    segue::capi::guarded(nullptr, [&](segue_report&) { report = new segue_report; });
    return report;
}

void segue_report_destroy(segue_report* report) {
    delete report;
}

const char* segue_report_message(const segue_report* report) {
    return report != nullptr ? report->message : "";
}

const char* segue_report_json(const segue_report* report) {
    return report != nullptr ? report->json.c_str() : "";
}

size_t segue_report_diagnostic_count(const segue_report* report) {
    return report != nullptr ? report->diagnostics.size() : 0;
}

const segue_diagnostic* segue_report_diagnostic(const segue_report* report, size_t index) {
    return report != nullptr ? segue::capi::itemAt(report->diagnostics, index) : nullptr;
}

size_t segue_report_marker_count(const segue_report* report) {
    return report != nullptr ? report->markers.size() : 0;
}

const segue_marker* segue_report_marker(const segue_report* report, size_t index) {
    return report != nullptr ? segue::capi::itemAt(report->markers, index) : nullptr;
}
