// The part of segue.h that the examples use. It works in .NET, Mono and Unity, with libsegue.dll or
// libsegue.so where the runtime looks for native libraries.

using System;
using System.Runtime.InteropServices;

static class Segue
{
    const string Library = "libsegue";
    const CallingConvention Cdecl = CallingConvention.Cdecl;
    const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

    public enum Status { Ok, Flawed, Failed, Cancelled, InvalidArgument, OutOfMemory }

    [UnmanagedFunctionPointer(Cdecl)]
    public delegate int Progress(double done, IntPtr userData);

    // Strings that the library owns come back as IntPtr, so that the runtime does not free them.
    [StructLayout(LayoutKind.Sequential)]
    public struct Marker
    {
        public long Frame;
        public IntPtr Label;
        public IntPtr Reason;
    }

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr segue_report_create();

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void segue_report_destroy(IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr segue_report_message(IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr segue_report_marker_count(IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr segue_report_marker(IntPtr report, UIntPtr index);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr segue_options_create();

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void segue_options_destroy(IntPtr options);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status segue_options_set(
        IntPtr options, [MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string value,
        IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status segue_source_open(
        [MarshalAs(Utf8)] string path, IntPtr options, out IntPtr source, IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void segue_source_close(IntPtr source);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status segue_render(
        IntPtr source, [MarshalAs(Utf8)] string target, [MarshalAs(Utf8)] string output,
        IntPtr options, Progress progress, IntPtr userData, IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status segue_session_start(
        IntPtr source, [MarshalAs(Utf8)] string target, IntPtr options, out IntPtr session,
        IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void segue_session_close(IntPtr session);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status segue_session_set(
        IntPtr session, [MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string value,
        out long frame, IntPtr report);

    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Status segue_session_pull(
        IntPtr session, [Out] float[] stereo, UIntPtr frames, IntPtr report);
}
