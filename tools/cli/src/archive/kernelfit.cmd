@echo off
rem Runs the kernelfit command from the unpacked archive.
setlocal DisableDelayedExpansion

set "KERNELFIT_JAVA="
for %%j in (java.exe) do set "KERNELFIT_JAVA=%%~$PATH:j"
if not defined JAVA_HOME goto found
set "KERNELFIT_JAVA=%JAVA_HOME:"=%\bin\java.exe"

:found
if exist "%KERNELFIT_JAVA%" goto run
>&2 echo kernelfit: needs Java 17 or later, on the PATH or in JAVA_HOME
exit /b 2

:run
rem A JVM that refuses an option exits with 1, which here means that something does not load.
if not defined KERNELFIT_JAVA_OPTIONS goto start
"%KERNELFIT_JAVA%" %KERNELFIT_JAVA_OPTIONS% -version >nul 2>&1 && goto start
>&2 echo kernelfit: Java refuses KERNELFIT_JAVA_OPTIONS:
>&2 "%KERNELFIT_JAVA%" %KERNELFIT_JAVA_OPTIONS% -version
exit /b 2

:start
if [%1]==[lsp] goto serve
rem These are the options of bin/kernelfit, which says what each is for.
"%KERNELFIT_JAVA%" -XX:Tier4InvocationThreshold=2000000 -XX:Tier4MinInvocationThreshold=200000 ^
  -XX:Tier4CompileThreshold=6000000 -XX:Tier4BackEdgeThreshold=16000000 -XX:CompileCommand=quiet ^
  "-XX:CompileCommand=CompileThresholdScaling,sun.security.provider.*::*,0.003" ^
  "-XX:CompileCommand=CompileThresholdScaling,io.airlift.*::*,0.003" ^
  "-XX:CompileCommand=CompileThresholdScaling,org.tukaani.*::*,0.003" ^
  -XX:+UnlockDiagnosticVMOptions -XX:TypeProfileLevel=0 -XX:-C1ProfileBranches -XX:-C1ProfileCalls ^
  -XX:-C1ProfileVirtualCalls -XX:-C1ProfileInlinedCalls -XX:-C1ProfileCheckcasts ^
  -XX:+UseSerialGC -Xlog:disable -Dsun.misc.unsafe.memory.access=allow ^
  %KERNELFIT_JAVA_OPTIONS% -jar "%~dp0..\lib\kernelfit-cli.jar" %*
exit /b %ERRORLEVEL%

:serve
"%KERNELFIT_JAVA%" -XX:+UseSerialGC -Xlog:disable %KERNELFIT_JAVA_OPTIONS% -jar "%~dp0..\lib\kernelfit-cli.jar" %*
exit /b %ERRORLEVEL%
