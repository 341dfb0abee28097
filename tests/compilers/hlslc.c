// hlslc.exe COMPILER PROFILE ENTRY SOURCE LISTING [SOURCE LISTING]...
//
// Drives Microsoft's two compilers, which come as libraries alone. COMPILER is fxc, or the HLSL
// version for DXC. Warnings are errors. Each LISTING gets the optimized code, or the messages.

#include <d3dcompiler.h>
#include <stdio.h>
#include <windows.h>

typedef struct { const void *text; size_t length; UINT encoding; } Buffer;

// MinGW has no header for DXC, so its methods are called by their place in the table.
#define CALL(object, slot, ...) \
    ((HRESULT(WINAPI *)())(*(void ***)(object))[slot])(object, __VA_ARGS__)

static Buffer contents(ID3DBlob *blob) {
    if (!blob) return (Buffer){"", 0, 0};
    return (Buffer){blob->lpVtbl->GetBufferPointer(blob), blob->lpVtbl->GetBufferSize(blob), 0};
}

static GUID guid(const wchar_t *text) {
    GUID id;
    CLSIDFromString(text, &id);
    return id;
}

static HRESULT dxc(wchar_t **options, Buffer source, ID3DBlob **said) {
    GUID class = guid(L"{73e22d93-e6ce-47f3-b5bf-f0664f39c1b0}");
    GUID compiler_id = guid(L"{228b4687-5a6a-4730-900c-9702b2203f54}");
    GUID result_id = guid(L"{58346cda-dde7-4497-9461-6f87af5e0659}");
    const wchar_t *arguments[] = {L"-HV", options[0], L"-T", options[1], L"-E", options[2], L"-WX"};
    void *compiler, *result;
    HRESULT status;
    GetProcAddress(LoadLibraryW(L"dxcompiler.dll"), "DxcCreateInstance")(&class, &compiler_id, &compiler);
    CALL(compiler, 3, &source, arguments, 7, NULL, &result_id, &result);
    CALL(result, 3, &status);
    CALL(result, FAILED(status) ? 5 : 4, said);
    if (FAILED(status)) return status;
    Buffer code = contents(*said);
    CALL(compiler, 4, &code, &result_id, &result);
    return CALL(result, 4, said);
}

static HRESULT fxc(wchar_t **options, Buffer source, ID3DBlob **said) {
    char profile[32], entry[32];
    snprintf(profile, sizeof profile, "%ls", options[1]);
    snprintf(entry, sizeof entry, "%ls", options[2]);
    pD3DCompile compile = (pD3DCompile)GetProcAddress(LoadLibraryW(L"d3dcompiler_47.dll"), "D3DCompile");
    ID3DBlob *code;
    return compile(source.text, source.length, "source", NULL, NULL, entry, profile,
                   D3DCOMPILE_WARNINGS_ARE_ERRORS, 0, &code, said);
}

int wmain(int count, wchar_t **arguments) {
    static char text[1 << 20];
    int failures = 0;
    for (int at = 4; at + 1 < count; at += 2) {
        FILE *file = _wfopen(arguments[at], L"rb");
        Buffer source = {text, fread(text, 1, sizeof text, file), CP_UTF8};
        fclose(file);
        ID3DBlob *said = NULL;
        failures += FAILED((wcscmp(arguments[1], L"fxc") ? dxc : fxc)(arguments + 1, source, &said));
        file = _wfopen(arguments[at + 1], L"wb");
        fwrite(contents(said).text, 1, contents(said).length, file);
        fclose(file);
    }
    return failures;
}
