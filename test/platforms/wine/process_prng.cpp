// Stands in for the one function of Windows's bcryptprimitives.dll that libsql needs. Wine 8 has no
// such DLL.
#include <windows.h>
// After windows.h, which it needs.
#include <ntsecapi.h>

extern "C" __declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T count) {
  return RtlGenRandom(bytes, static_cast<ULONG>(count));
}
