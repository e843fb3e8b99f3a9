"""Real programs, and work for each whose output is the same every time."""
from dataclasses import dataclass

from tests.support.build import TRIPLET

LIB = f"/usr/lib/{TRIPLET}"


@dataclass
class Subject:
    binaries: list  # globs, for the files whose functions and SDT sites are probed
    script: str  # for sh, in an empty folder
    setup: str = ":"  # runs once before, unprobed


PYTHON = """python3 - <<'END'
import asyncio, decimal, gc, json, re, threading, zlib
def down(n):
    try: return down(n - 1) if n else 1 / 0
    except ZeroDivisionError: return n
async def square(n):
    await asyncio.sleep(0)
    return n * n
async def squares(): return await asyncio.gather(*map(square, range(20)))
thread = threading.Thread(target=lambda: print(sorted(re.findall(r"[a-f]+", repr(dir(str))))[:9]))
thread.start(); thread.join(); gc.collect()
print(down(50), asyncio.run(squares()), decimal.Decimal(2).sqrt())
print(zlib.crc32(json.dumps({str(i): [i / 7] * 3 for i in range(500)}).encode()))
END"""

NODE = """node - <<'END'
let total = 0;
for (let i = 0; i < 30000; i++) total += [1, 2, 3].map((x) => ({x})).length + Math.hypot(i, 1);
const down = (n) => { if (!n) throw new Error("bottom"); return down(n - 1) + 1; };
try { down(100); } catch (error) { console.log(error.message, error.stack.split("\\n").length); }
console.log(Math.round(total), "a-b-c".replace(/[a-c]/g, (c) => c.toUpperCase()), 2n ** 99n);
const add = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(
  "0061736d0100000001070160027f7f017f03020100070501016100000a09010700200020016a0b", "hex")));
console.log(add.exports.a(2, 3), require("crypto").createHash("sha1").update("x").digest("hex"));
require("zlib").gzip(JSON.stringify([...Array(999).keys()]), (_, data) => console.log(data.length));
END"""

POSTGRES = """bin=$(echo /usr/lib/postgresql/*/bin)
$bin/pg_ctl -s -w -t 600 -D data -l log -o "-F -h '' -k $PWD" start
trap '$bin/pg_ctl -s -t 600 -D data stop' EXIT
$bin/psql -qX -h "$PWD" postgres 2>&1 <<'END'
create table t as select i, md5(i::text) as name from generate_series(1, 500) i;
create index on t(name); analyze t; begin; delete from t where i % 2 = 0; rollback;
select left(name, 1), count(*), sum(i), rank() over (order by sum(i)) from t group by 1 order by 1;
select 1 / 0;
do $$ begin perform 1 / 0; exception when others then raise notice 'caught'; end $$;
select jsonb_agg(a.i order by a.i) from t a join t b on a.i = b.i * 50;
vacuum t; drop table t;
END"""

REDIS = """redis-server --port 0 --unixsocket socket --save '' >log &
while kill -0 $! && [ ! -S socket ]; do sleep 0.05; done
redis-cli -s socket <<'END'
mset a 1 b 2
incrby a 41
zadd z 3 c 1 a 2 b
zrange z 0 -1 withscores
rpush l 3 1 2
sort l
eval "return {pcall(error, 'no') or 0, redis.call('get', 'a')}" 0
lpush a wrong
bgsave
shutdown nosave
END
wait $!"""

NGINX_SETUP = """seq 5000 >page.txt; cat >conf <<END
daemon off; pid $PWD/pid; error_log $PWD/log; worker_processes 2; events {}
http { access_log $PWD/access; gzip on; gzip_types *;
  $(for kind in client_body proxy fastcgi uwsgi scgi; do echo "${kind}_temp_path $PWD/tmp;"; done)
  server { listen unix:$PWD/socket; root $PWD; rewrite ^/old/(.*) /\\$1;
    location /via/ { proxy_pass http://unix:$PWD/socket:/; } } }
END"""

NGINX = """/usr/sbin/nginx -e log -p "$PWD" -c conf &
trap 'kill -QUIT $!; wait $!' EXIT
while kill -0 $! && [ ! -s pid ]; do sleep 0.05; done
for page in page.txt old/page.txt via/page.txt absent; do
  curl -sS --noproxy '*' --compressed --unix-socket socket http://localhost/$page | cksum
done
! grep 'exited on signal' log"""

RUST = """echo 'pub fn sum(v: &[u32]) -> u32 { v.iter().map(|x| x * x).sum() }' >good.rs
/usr/bin/rustc --crate-type lib --emit asm -o out.s good.rs && cksum out.s
echo 'fn main() { let a = String::new(); drop(a); drop(a); }' | /usr/bin/rustc - 2>&1 || echo $?"""

CLANG = """clang++ -O2 -std=c++17 -S -o - -xc++ - <<'END'
template <int N> long sum() { if constexpr (N < 2) return N; else return N + sum<N - 1>(); }
struct Shape { virtual ~Shape() {} virtual double area() const = 0; };
double total(Shape **s, int n) { double t = sum<9>(); while (n--) t += s[n]->area(); return t; }
int guard(void (*f)()) { try { f(); } catch (int e) { return e; } return 0; }
END"""

JAVA_SETUP = """cat >Work.java <<'END'
public class Work {
  static int down(int n) { return down(n + 1) + 1; }
  public static void main(String[] words) throws Exception {
    var map = new java.util.HashMap<Integer, String>();
    var thread = new Thread(() -> { for (int i = 0; i < 200000; i++) map.put(i % 999, "v" + i); });
    thread.start(); thread.join(); System.gc();
    try { down(0); } catch (StackOverflowError e) { System.out.println("overflow"); }
    try { map.get(-1).length(); } catch (NullPointerException e) { System.out.println("null"); }
    System.out.println(map.hashCode());
  }
}
END
javac Work.java"""

RUBY = """ruby --disable-gems - <<'END'
fiber = Fiber.new { 3.times { |i| Fiber.yield i } }
p Array.new(3) { fiber.resume }, Thread.new { (1..20000).map(&:to_s).grep(/^7+$/) }.value
begin; Integer("x"); rescue => e; p e.class; end
GC.start; p catch(:out) { loop { throw :out, 2**99 } }
END"""

PERL = r"""perl - <<'END'
my %h = map { $_ => $_ * $_ } 1 .. 2000;
print join(",", (sort { $h{$b} <=> $h{$a} } grep { /^1.*7$/ } keys %h)[0 .. 5]), "\n";
eval { die "no\n" }; print $@; my $pid = fork or exit 3; waitpid $pid, 0; print $? >> 8, "\n";
END"""

PHP = """USE_ZEND_DTRACE=1 php -n <<'END'
<?php function squares() { for ($i = 0; $i < 2000; $i++) yield $i * $i; }
$fiber = new Fiber(function () { echo Fiber::suspend(1), "\\n"; });
echo $fiber->start(); $fiber->resume(md5(json_encode(iterator_to_array(squares()))));
try { intdiv(1, 0); } catch (Error $e) { echo preg_replace('/o/', '0', $e->getMessage()); }
END"""

LUA = """ - <<'END'
local t, step = {}, coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)
for i = 1, 30000 do t[i % 500 + 1] = ("%d"):format(i * 7 % 1001) .. math.floor(math.sqrt(i)) end
table.sort(t); collectgarbage()
print(t[1], t[500], step(), step(), pcall(error, "no"), (("abc"):gsub("%a", string.upper)))
END"""

GUILE = """guile --no-auto-compile -c '
(define (sum n) (let loop ((i 0) (l (list))) (if (< i n) (loop (+ i 1) (cons i l)) (apply + l))))
(write (list (sum 20000) (call/cc (lambda (k) (for-each k (list 4 5)))) (gc) (expt 2 99)
  (catch #t (lambda () (car 1)) (lambda (key . rest) key))))'"""

SBCL = """sbcl --noinform --non-interactive --eval '(progn
(defun down (n) (if (= n 0) (gc :full t) (progn (down (- n 1)) (make-list n))))
(print (list (length (down 300)) (handler-case (car (eval 1)) (error () :caught))
  (sb-thread:join-thread (sb-thread:make-thread (lambda () (expt 2 99)))))))'"""

OCAML = """echo 'let rec sum = function [] -> 0 | x :: r -> x + sum r
let () = print_int (try sum (List.init 99 succ) with Not_found -> 0)' >work.ml
ocamlopt -S -c work.ml && cksum work.s
echo 'let x = 1 + "a"' >bad.ml; ocamlopt -c bad.ml 2>&1 || echo $?"""

SUBJECTS = {
    "python": Subject(["/usr/bin/python3"], PYTHON),
    "node": Subject(["/usr/bin/node", f"{LIB}/libnode.so.*"], NODE),
    "postgresql": Subject(["/usr/lib/postgresql/*/bin/postgres"], POSTGRES,
                          "/usr/lib/postgresql/*/bin/initdb -N -A trust data"),
    "redis": Subject(["/usr/bin/redis-server"], REDIS),
    "nginx": Subject(["/usr/sbin/nginx"], NGINX, NGINX_SETUP),
    "rustc": Subject([f"{LIB}/librustc_driver-*.so", f"{LIB}/libstd-*.so"], RUST),
    "clang": Subject([f"{LIB}/libclang-cpp.so.*", f"{LIB}/libstdc++.so.6"], CLANG),
    "java": Subject(["/usr/lib/jvm/default-java/lib/server/libjvm.so"],
                    "java -Xss256k -XX:-UsePerfData Work", JAVA_SETUP),
    "ruby": Subject([f"{LIB}/libruby-*.so.*"], RUBY),
    "perl": Subject(["/usr/bin/perl"], PERL),
    "php": Subject(["/usr/bin/php"], PHP),
    "lua": Subject(["/usr/bin/lua5.4"], "lua5.4" + LUA),
    "luajit": Subject(["/usr/bin/luajit", f"{LIB}/libm.so.6"], "luajit" + LUA),
    "guile": Subject([f"{LIB}/libguile-3.0.so.1", f"{LIB}/libgc.so.1"], GUILE),
    "sbcl": Subject(["/usr/bin/sbcl"], SBCL),
    "ocaml": Subject(["/usr/bin/ocamlopt"], OCAML),
}
