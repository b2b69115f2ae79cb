/*
 * libsegue plays game music offline: a Wwise project, its SoundBanks, a scene or an audio file.
 * It needs no Wwise SDK. This header is its manual.
 *
 *     segue_source* source = NULL;
 *     segue_report* report = segue_report_create();
 *     if (segue_source_open("Game.wproj", NULL, &source, report) < SEGUE_FAILED) {
 *         segue_render(source, "Play_Music", "music.wav", NULL, NULL, NULL, report);
 *     }
 *     puts(segue_report_message(report));
 *     segue_source_close(source);
 *     segue_report_destroy(report);
 *
 * Text       Every char* is UTF-8 and ends in a NUL, paths on Windows included. The library copies
 *            what it is given. What it returns is never NULL, and belongs to the handle that it
 *            came from.
 * Pointers   None may be NULL unless its description says so. The functions that free a handle,
 *            and those that count what is in one, accept NULL.
 * Failure    A function that can fail returns a segue_status, and explains it in a segue_report.
 *            No exception leaves the library, and none may enter it from a callback.
 * Threads    Any number of threads may use one source at once. Every other handle is for one
 *            thread at a time. There is nothing to initialise, and no handle affects another.
 * Time       A frame is one sample of each channel, at the option "rate". Frame 0 is the first
 *            sample of the first pre-entry.
 * Versions   Later versions only add functions, options, and fields at the end of the structs that
 *            the library owns. So never copy those structs, or step from one to the next.
 */
#ifndef SEGUE_H
#define SEGUE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define SEGUE_STDCALL __stdcall
#if defined(SEGUE_BUILDING_LIBRARY)
#define SEGUE_API __declspec(dllexport)
#else
#define SEGUE_API __declspec(dllimport)
#endif
#else
#define SEGUE_STDCALL
#define SEGUE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Of the library that is loaded, such as "0.1.0". */
SEGUE_API const char* segue_version(void);

/* The first three are also the exit statuses of the command line. */
typedef int32_t segue_status;
enum {
    /* Done. The report may still have warnings, such as a reverb that was not rendered. */
    SEGUE_OK = 0,
    /* Done, but the report has an error: missing media played as silence, for one. */
    SEGUE_FLAWED = 1,
    /* This and all above it: not done. No file is left half written. */
    SEGUE_FAILED = 2,
    /* The progress callback asked for it. */
    SEGUE_CANCELLED = 3,
    /* A NULL, an unknown option, or a value that an option does not take. */
    SEGUE_INVALID_ARGUMENT = 4,
    SEGUE_OUT_OF_MEMORY = 5
};

/*
 * Reports
 *
 * A report holds what the last call that it was given to had to say; each call empties it first.
 * Pointers into it last until then. Pass NULL to any function in place of a report to go without.
 */
typedef struct segue_report segue_report;

enum { SEGUE_NOTE = 0, SEGUE_WARNING = 1, SEGUE_ERROR = 2 };

typedef struct segue_diagnostic {
    /* All the rest on one line, for people. */
    const char* text;
    /* A stable word for programs, such as "missing-media" or "not-rendered". */
    const char* kind;
    const char* message;
    /* These three may be empty. */
    const char* file;
    const char* object;
    const char* cure;
    /* SEGUE_NOTE, SEGUE_WARNING or SEGUE_ERROR. */
    int32_t severity;
    /* From 1; 0 if it has none. */
    int32_t line;
} segue_diagnostic;

typedef struct segue_marker {
    int64_t frame;
    /* "Kind: detail", where the kind is Entry, Switch, Transition, Loop, Shot, Stinger or Cue. */
    const char* label;
    /* What caused it, for people. May be empty. */
    const char* reason;
} segue_marker;

/* NULL if there is no memory. */
SEGUE_API segue_report* segue_report_create(void);
SEGUE_API void segue_report_destroy(segue_report* report);

/* Why the status was not SEGUE_OK, on one line. Empty if it was. */
SEGUE_API const char* segue_report_message(const segue_report* report);

/* After segue_check and segue_diff, what the command of that name prints with --json. Else empty.
 */
SEGUE_API const char* segue_report_json(const segue_report* report);

/* An index that is not below the count gives NULL. Markers are in time order. */
SEGUE_API size_t segue_report_diagnostic_count(const segue_report* report);
SEGUE_API const segue_diagnostic* segue_report_diagnostic(const segue_report* report, size_t index);
SEGUE_API size_t segue_report_marker_count(const segue_report* report);
SEGUE_API const segue_marker* segue_report_marker(const segue_report* report, size_t index);

/*
 * Options
 *
 * One set serves for every function, each of which copies the options that concern it.
 * Pass NULL in place of a set for the defaults. Times are "90", "90s", "250ms" or "1:30".
 *
 *   name        value                                                     default
 *   For opening:
 *   "platform"  of a project, or the platform's folder of banks           Windows, else the first
 *   "language"  of voices and localised banks                             the source's own
 *   "media"     a folder of streamed .wem or .pck files; each adds one    beside the banks
 *   "jobs"      threads, also for later work; 0 is one for each core      0
 *   For rendering and sessions:
 *   "rate"      in Hz                                                     48000
 *   "resample"  "engine" as Wwise does it in a game, or "best"            engine
 *   "seed"      for every random choice                                   0
 *   "set"       "NAME=VALUE": a switch, a state or a game parameter at the start; each adds one
 *   "from"      a time; what comes before it is played but not heard      0
 *   "script"    a script file, in place of the seed, the changes and the times that are set so far
 *   For rendering:
 *   "length"    a time                     until the music ends, or 10 s after it first repeats
 *   "loops"     this many passes of what repeats, in place of a length
 *   "fade-out"  a time, after the loops or over the end of the length     0
 *   "format"    "s16", "s24" or "f32"                                     s24
 *   "loop"      "true" makes a file that itself loops                     false
 *   "stems"     "none", "track" or "bus"; the output is then a folder     none
 *   "type"      of stems: "wav", "flac", "ogg", "opus" or "mp3"           wav
 *   "markers"   "audacity" or "reaper"; each adds a file of markers for that editor
 *   "normalize" a loudness in LUFS to change the level to
 *   "no-intro", "group", "log", "log-offset", "fps", "video" and "timestamp" are as the flags
 *   For checking, with "rate" and "set":
 *   "only"      a target; each adds one                                   the whole source
 *   "seam"      the id of a seam; each adds one                           every seam
 *   "shard"     "2/4" judges the second of four parts                     1/1
 *   "baseline"  a file of accepted findings
 *   "update-baseline"  "true" adds the present findings to it             false
 *   "fail-on"   "note", "warning", "error" or "never"                     error
 *   "no-cache"  "true" neither uses nor keeps verdicts                    false
 *   For comparing two audio files:
 *   "offset"    seconds by which the audio comes later in the newer one   found by aligning them
 *   "tolerance" in dB relative to the audio, below which they are alike   -40
 */
typedef struct segue_options segue_options;

/* NULL if there is no memory. */
SEGUE_API segue_options* segue_options_create(void);
SEGUE_API void segue_options_destroy(segue_options* options);

/* A failure leaves the options as they were. */
SEGUE_API segue_status segue_options_set(segue_options* options, const char* name,
                                         const char* value, segue_report* report);

/* Schedules "NAME=VALUE", or the NAME of an event or a trigger, at `seconds` from frame 0.
 * The names are looked up when the options are used. */
SEGUE_API segue_status segue_options_at(segue_options* options, double seconds, const char* change,
                                        segue_report* report);

/*
 * Sources
 */
typedef struct segue_source segue_source;

/* Something that can be played. */
typedef struct segue_object {
    /* Its id in decimal, if the source is banks with no names beside them. */
    const char* name;
    const char* path;
    /* "event", "switch", "playlist", "segment", "sound-switch", "blend", "random", "sequence" or
     * "sound". */
    const char* type;
    /* Means this object and no other when given as a target. */
    const char* target;
    uint32_t id;
} segue_object;

/* Opens a .wproj, a .bnk or .pck, a scene .toml, an audio file, or a folder that holds one. It
 * reads no audio yet. `*source` is NULL if the status is SEGUE_FAILED or above; SEGUE_FLAWED means
 * that a part, such as one bank of several, could not be read. */
SEGUE_API segue_status segue_source_open(const char* path, const segue_options* options,
                                         segue_source** source, segue_report* report);

/* No other call on it may be under way. Its sessions go on, and free it with the last of them. */
SEGUE_API void segue_source_close(segue_source* source);

/* By type, and then by path. An index that is not below the count gives NULL. */
SEGUE_API size_t segue_source_object_count(const segue_source* source);
SEGUE_API const segue_object* segue_source_object(const segue_source* source, size_t index);

/* What `segue list --json` prints: the objects, and the switches, states, game parameters and
 * triggers that drive them. Empty if there is no memory. */
SEGUE_API const char* segue_source_json(const segue_source* source);

/*
 * Rendering to a file
 */

/* `done` rises from 0 to 1. Return 0 to go on, and anything else to cancel. It is called on the
 * thread that called segue_render. */
typedef int32_t (*segue_progress)(double done, void* user_data);

/* Renders `target` in stereo to `output`, whose extension chooses among .wav, .flac, .ogg, .opus
 * and .mp3. An earlier file is replaced only once the new one is whole, and never if it is
 * read-only or holds no audio. The report has the markers,
 * counted from the file's first frame.
 *
 * A target is a name in any letter case, a path, a {GUID} or a short id, perhaps after a type, as
 * in "playlist:Calm". The name of an event works even where banks have kept no names. NULL is the
 * source's obvious target: a scene, an audio file, or the only thing that there is to play.
 *
 * `progress` and `user_data` may be NULL. The same source, target and options give the same bytes,
 * whatever the number of threads. */
SEGUE_API segue_status segue_render(const segue_source* source, const char* target,
                                    const char* output, const segue_options* options,
                                    segue_progress progress, void* user_data, segue_report* report);

/*
 * Checking and comparing
 */

/* Finds every seam that the game can reach, and judges it. The report's diagnostics start with the
 * findings that are not accepted, worst first, and its JSON has the rest. The status is
 * SEGUE_FLAWED if a finding is as bad as the option "fail-on"; that nothing was judged is such a
 * finding.
 *
 * `progress` and `user_data` may be NULL. Here `progress` is called from any of the check's
 * threads, but from one at a time. */
SEGUE_API segue_status segue_check(const segue_source* source, const segue_options* options,
                                   segue_progress progress, void* user_data, segue_report* report);

/* Says what changed to the ear, between two audio files or two other sources, in the report's JSON.
 * `same` may be NULL; `*same` is 1 if nothing did, and else 0. A difference is no failure. */
SEGUE_API segue_status segue_diff(const segue_source* older, const segue_source* newer,
                                  const segue_options* options, int32_t* same,
                                  segue_report* report);

/*
 * Sessions: audio block by block
 *
 * A session gives the same samples as a render with the same changes on the same frames, whatever
 * the sizes of the blocks. Pulling allocates memory and reads files, so do it on a thread of your
 * own and not in an audio callback.
 */
typedef struct segue_session segue_session;

/* Starts playing `target`. With NULL, it is silent until an event is posted. `*session` is NULL if
 * the status is SEGUE_FAILED or above. */
SEGUE_API segue_status segue_session_start(const segue_source* source, const char* target,
                                           const segue_options* options, segue_session** session,
                                           segue_report* report);
SEGUE_API void segue_session_close(segue_session* session);

/* These three take effect on the first frame that nothing pulled so far depends on, and put that
 * frame in `*frame`, which may be NULL. An unknown name fails and changes nothing. */

/* Posts an event or a trigger, or plays an object. */
SEGUE_API segue_status segue_session_post(segue_session* session, const char* name, int64_t* frame,
                                          segue_report* report);
/* Sets a switch group or a state group. */
SEGUE_API segue_status segue_session_set(segue_session* session, const char* group,
                                         const char* value, int64_t* frame, segue_report* report);
/* Moves a game parameter to `value` over `ramp_seconds`, which may be 0. */
SEGUE_API segue_status segue_session_set_parameter(segue_session* session, const char* name,
                                                   double value, double ramp_seconds,
                                                   int64_t* frame, segue_report* report);

/* Fills `stereo`, which has room for 2 * `frames` floats, with left and right in turn. Full scale
 * is 1, and nothing is clipped. After the end comes silence. The report has the markers in these
 * frames, and the diagnostics that no earlier call on this session has given. */
SEGUE_API segue_status segue_session_pull(segue_session* session, float* stereo, size_t frames,
                                          segue_report* report);

/* Of the next frame to be pulled. */
SEGUE_API int64_t segue_session_position(const segue_session* session);
/* 1 once all that sounds, or is scheduled to, has been pulled. A post can start it again. */
SEGUE_API int32_t segue_session_ended(const segue_session* session);

/*
 * For front ends that were written for a renderer built on the Wwise SDK
 */

/* The strings are wchar_t: UTF-16 on Windows, UTF-32 elsewhere. */
typedef struct MusicRenderSettings {
    /* Holds Init.bnk. */
    const wchar_t* bank_folder;
    /* Holds the streamed media. May be NULL or empty. */
    const wchar_t* stream_folder;
    /* Such as "Music.bnk": in the bank folder, or else in its English(US). */
    const wchar_t* bank_name;
    /* Ignored, because Segue loads no plug-ins. May be NULL. */
    const wchar_t* plugin_folder;
    const wchar_t* event_name;
    /* At least 1. */
    int32_t seconds;
    const wchar_t* wav_path;
} MusicRenderSettings;

typedef void(SEGUE_STDCALL* MusicRenderProgress)(float done);

/* Loads Init.bnk and the bank in English(US), posts the event, and writes that many seconds as a
 * 16-bit, 48 kHz stereo WAV. Each entry cue is a marker labelled "Entry", and there are no others.
 * `progress` goes from 0 to 1, and may be NULL. Having no report, it prints errors and warnings to
 * stderr. A caller may declare it as returning void. */
SEGUE_API segue_status SEGUE_STDCALL MusicRender(const MusicRenderSettings* settings,
                                                 MusicRenderProgress progress);

#ifdef __cplusplus
}
#endif

#endif
