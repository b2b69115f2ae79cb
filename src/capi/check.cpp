#include "capi/handles.hpp"
#include "reports/reports.hpp"

segue_status segue_check(const segue_source* source, const segue_options* options,
                         segue_progress progress, void* user_data, segue_report* report) {
    using namespace segue;
    return capi::guarded(report, [&](segue_report& out) {
        const CheckRequest request = capi::orDefaults(options).checkRequest();
        const CheckResult result = checkSource(capi::required(source, "source")->source, request,
                                               capi::progressOf(progress, user_data));
        out.json = checkJson(result);
        for (const Finding& finding : result.reports.front().findings) {
            if (!finding.accepted) {
                out.add({static_cast<const Diagnostic*>(&finding), 1});
            }
        }
        // The findings are worst first, and the request says which of them fail.
        out.message = result.status == ExitStatus::done ? "" : out.diagnostics.front().text;
        out.add(result.diagnostics);
    });
}

segue_status segue_diff(const segue_source* older, const segue_source* newer,
                        const segue_options* options, int32_t* same, segue_report* report) {
    using namespace segue;
    return capi::guarded(report, [&](segue_report& out) {
        const DiffResult result =
            compare(*capi::required(older, "older")->source,
                    *capi::required(newer, "newer")->source, capi::orDefaults(options).diff);
        out.json = diffJson(result);
        out.add(result.diagnostics);
        if (same != nullptr) {
            *same = result.isSame ? 1 : 0;
        }
    });
}
