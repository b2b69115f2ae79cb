// Renders one target through libsegue, and prints its markers.
//
//   mcs Render.cs Segue.cs && mono Render.exe SOURCE TARGET LENGTH OUTPUT

using System;
using System.Runtime.InteropServices;

static class Render
{
    static int ShowProgress(double done, IntPtr userData)
    {
        Console.Error.Write("\r{0,3:F0}%{1}", done * 100, done < 1 ? "" : "\n");
        return 0;
    }

    static void PrintMarkers(IntPtr report)
    {
        for (ulong i = 0; i < (ulong)Segue.segue_report_marker_count(report); i++)
        {
            IntPtr pointer = Segue.segue_report_marker(report, (UIntPtr)i);
            Segue.Marker marker = Marshal.PtrToStructure<Segue.Marker>(pointer);
            Console.WriteLine("{0}\t{1}", marker.Frame, Marshal.PtrToStringUTF8(marker.Label));
        }
    }

    static int Main(string[] args)
    {
        if (args.Length != 4)
        {
            Console.Error.WriteLine("usage: Render SOURCE TARGET LENGTH OUTPUT");
            return (int)Segue.Status.Failed;
        }
        IntPtr report = Segue.segue_report_create();
        IntPtr options = Segue.segue_options_create();
        IntPtr source = IntPtr.Zero;
        try
        {
            Segue.Status status = Segue.segue_options_set(options, "length", args[2], report);
            if (status < Segue.Status.Failed)
            {
                status = Segue.segue_source_open(args[0], options, out source, report);
            }
            if (status < Segue.Status.Failed)
            {
                status = Segue.segue_render(
                    source, args[1], args[3], options, ShowProgress, IntPtr.Zero, report);
            }
            if (status != Segue.Status.Ok)
            {
                Console.Error.WriteLine(Marshal.PtrToStringUTF8(Segue.segue_report_message(report)));
            }
            PrintMarkers(report);
            return (int)status;
        }
        finally
        {
            Segue.segue_source_close(source);
            Segue.segue_options_destroy(options);
            Segue.segue_report_destroy(report);
        }
    }
}
