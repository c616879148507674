# Builds the files that images are made of, in the working folder.
set -eu
gcc start.c -o start
echo 'int dep(void) { return 0; }' > dep.c
echo 'int dep(void); int k(void) { return dep(); }' > k.c
echo 'int k(void); int puts(const char *); int main(void) { puts("started"); return k(); }' > app.c
echo 'K_1 { global: k; };' > old.map
echo 'K_2 { global: k; };' > new.map
for libc in glibc musl; do
  cc=gcc
  [ $libc = glibc ] || cc=musl-gcc
  mkdir $libc
  $cc -shared -fPIC dep.c -Wl,-soname,libdep.so.1 -o $libc/dep
  for age in old new; do
    $cc -shared -fPIC k.c $libc/dep -Wl,-soname,libk.so.1,--version-script,$age.map -o $libc/k-$age
  done
  link="$cc app.c $libc/k-new -Wl,--allow-shlib-undefined"
  $link -o $libc/plain
  $link -Wl,-rpath,'$ORIGIN/../lib' -Wl,--enable-new-dtags -o $libc/runpath
  $link -Wl,-rpath,'$ORIGIN/../lib' -Wl,--disable-new-dtags -o $libc/rpath
done
link="gcc app.c glibc/k-new -Wl,--allow-shlib-undefined,--no-as-needed"
$link -lgomp -o glibc/gomp
$link -l:libstdc++.so.6 -o glibc/c++
sed 's/GLIBC_2\.34/GLIBC_2.99/g' glibc/plain > glibc/future
musl-gcc -static app.c k.c dep.c -o glibc/static
chmod +x glibc/future
for name in libc.so.6 ld-linux-x86-64.so.2 libm.so.6 libgcc_s.so.1 libgomp.so.1 libstdc++.so.6 libtinfo.so.6; do
  cp -L /lib/x86_64-linux-gnu/$name .
done
cp -L /lib/ld-musl-x86_64.so.1 /bin/dash /bin/bash /usr/bin/env /usr/bin/dirname /usr/bin/tini .
