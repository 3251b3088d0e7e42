;; What compiled programs call for arrays. The names in braces are as in kernel.wat.
;; One that calls no other may be inlined, so it must not count on its locals to start at 0.
;; Those that build one write it to $to, and return -1 when it would be over budget.

(func $view (param $address i32) (param $length i32) (result i64)
  (i64.or (i64.extend_i32_u (local.get $address))
          (i64.shl (i64.extend_i32_u (local.get $length)) (i64.const 32))))

;; $xs may be a slice of the buffer that it is copied to.
(func $copy (param $xs i64) (param $to i32) (result i64)
  (local $from i32) (local $end i32)
  (i64.or (i64.and (local.get $xs) (i64.const -0x100000000)) (i64.extend_i32_u (local.get $to)))
  {move_xs})

(func $append (param $xs i64) (param $element {int}) (param $to i32) (result i64)
  (local $from i32) (local $end i32)
  (if (i64.ge_u (i64.shr_u (local.get $xs) (i64.const 32)) (i64.const {longest})) (then (return (i64.const -1))))
  (i64.add (i64.and (local.get $xs) (i64.const -0x100000000)) (i64.extend_i32_u (local.get $to)))
  {move_xs}
  ({int}.store (local.get $to) (local.get $element))
  (i64.add (i64.const 0x100000000)))

(func $concat (param $xs i64) (param $ys i64) (param $to i32) (result i64)
  (local $from i32) (local $end i32) (local $length i64)
  (local.set $length (i64.add (i64.shr_u (local.get $xs) (i64.const 32)) (i64.shr_u (local.get $ys) (i64.const 32))))
  (if (i64.gt_u (local.get $length) (i64.const {longest})) (then (return (i64.const -1))))
  (i64.or (i64.shl (local.get $length) (i64.const 32)) (i64.extend_i32_u (local.get $to)))
  {move_xs}
  {move_ys})

(func $repeat (param $element {int}) (param $count {int}) (param $to i32) (result i64)
  (local $length i32)
  (if ({int}.gt_s (local.get $count) ({int}.const {longest})) (then (return (i64.const -1))))
  (if ({int}.gt_s (local.get $count) ({int}.const 0))
    (then (loop $next
      ({int}.store (i32.add (local.get $to) (i32.mul (local.get $length) (i32.const {size}))) (local.get $element))
      (br_if $next (i32.lt_u (local.tee $length (i32.add (local.get $length) (i32.const 1)))
                             ({to_i32} (local.get $count)))))))
  (call $view (local.get $to) (local.get $length)))

(func $slice (param $xs i64) (param $start {int}) (param $end {int}) (result i64)
  (local $length {int})
  (local.set $length ({from_i32} (i32.wrap_i64 (i64.shr_u (local.get $xs) (i64.const 32)))))
  (local.set $start (select (local.get $start) ({int}.const 0) ({int}.gt_s (local.get $start) ({int}.const 0))))
  (local.set $end (select (local.get $end) (local.get $length) ({int}.lt_s (local.get $end) (local.get $length))))
  (if ({int}.le_s (local.get $end) (local.get $start)) (then (return (i64.const 0))))
  (i64.or
    (i64.extend_i32_u (i32.add (i32.wrap_i64 (local.get $xs)) (i32.mul ({to_i32} (local.get $start)) (i32.const {size}))))
    (i64.shl (i64.extend_i32_u ({to_i32} ({int}.sub (local.get $end) (local.get $start)))) (i64.const 32))))

(func $same_bytes (param $a i32) (param $b i32) (param $bytes i32) (result i32)
  (loop $next
    (if (local.get $bytes)
      (then
        (local.set $bytes (i32.sub (local.get $bytes) (i32.const 4)))
        (br_if $next (i32.eq (i32.load (i32.add (local.get $a) (local.get $bytes)))
                             (i32.load (i32.add (local.get $b) (local.get $bytes)))))
        (return (i32.const 0)))))
  (i32.const 1))

(func $equal (param $xs i64) (param $ys i64) (result i32)
  (if (i64.ne (i64.shr_u (local.get $xs) (i64.const 32)) (i64.shr_u (local.get $ys) (i64.const 32)))
    (then (return (i32.const 0))))
  (call $same_bytes (i32.wrap_i64 (local.get $xs)) (i32.wrap_i64 (local.get $ys))
                    (i32.mul (i32.wrap_i64 (i64.shr_u (local.get $xs) (i64.const 32))) (i32.const {size}))))
