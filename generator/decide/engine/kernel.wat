;; Loads points and reads logs, which layout.py explains. compiler.py fills in the names in braces;
;; {int} is the type that carries an IMP int.

;; Points.

(func (export "reset") (param $count i32)
  (local $i i32)
  (memory.fill (i32.const {sizes}) (i32.const 0) (i32.shl (local.get $count) (i32.const 4)))
  (loop $next
    (i32.store offset={live} (i32.shl (local.get $i) (i32.const 2)) (local.get $i))
    (br_if $next (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $count)))))

(func $add_magnitude (param $low i64) (param $high i64) (param $value i64) (result i64 i64)
  (local $sum i64)
  (local.tee $sum (i64.add (local.get $low)
    (select (i64.sub (i64.const 0) (local.get $value)) (local.get $value) (i64.lt_s (local.get $value) (i64.const 0)))))
  (i64.add (local.get $high) (i64.extend_i32_u (i64.lt_u (local.get $sum) (local.get $low)))))

(func $size (param $member i64) (param $is_array i32) (result i64 i64)
  (local $low i64) (local $high i64) (local $at i32) (local $end i32)
  (if (i32.eqz (local.get $is_array))
    (then (return (call $add_magnitude (i64.const 0) (i64.const 0) (local.get $member)))))
  (local.set $low (i64.shr_u (local.get $member) (i64.const 32)))
  (local.set $at (i32.wrap_i64 (local.get $member)))
  (local.set $end (i32.add (local.get $at) (i32.mul (i32.wrap_i64 (local.get $low)) (i32.const {size}))))
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end))
      (then
        (call $add_magnitude (local.get $low) (local.get $high) ({load_as_i64} (local.get $at)))
        (local.set $high) (local.set $low)
        (local.set $at (i32.add (local.get $at) (i32.const {size})))
        (br $next))))
  (local.get $low) (local.get $high))

;; Fills a column from a table of members, each $stride times in a row and round again, and adds to the sizes.
(func (export "spread")
  (param $table i32) (param $members i32) (param $stride i32) (param $count i32) (param $column i32) (param $is_array i32)
  (local $point i32) (local $turn i32) (local $stop i32) (local $size i32)
  (local $member i64) (local $low i64) (local $high i64) (local $sum i64)
  (loop $next_member
    (local.set $member (i64.load (i32.add (local.get $table) (i32.shl (local.get $turn) (i32.const 3)))))
    (call $size (local.get $member) (local.get $is_array)) (local.set $high) (local.set $low)
    (local.set $stop (i32.add (local.get $point) (local.get $stride)))
    (loop $next_point
      (i64.store (i32.add (local.get $column) (i32.shl (local.get $point) (i32.const 3))) (local.get $member))
      (local.set $size (i32.add (i32.const {sizes}) (i32.shl (local.get $point) (i32.const 4))))
      (i64.store (local.get $size) (local.tee $sum (i64.add (i64.load (local.get $size)) (local.get $low))))
      (i64.store offset=8 (local.get $size)
        (i64.add (i64.add (i64.load offset=8 (local.get $size)) (local.get $high))
                 (i64.extend_i32_u (i64.lt_u (local.get $sum) (local.get $low)))))
      (br_if $next_point (i32.lt_u (local.tee $point (i32.add (local.get $point) (i32.const 1))) (local.get $stop))))
    (local.set $turn (i32.add (local.get $turn) (i32.const 1)))
    (local.set $turn (select (local.get $turn) (i32.const 0) (i32.lt_u (local.get $turn) (local.get $members))))
    (br_if $next_member (i32.lt_u (local.get $point) (local.get $count)))))

;; Logs. $stride is the size of an element where the outcomes are arrays, and otherwise 0.

(func $same_outcome (param $a i32) (param $b i32) (param $stride i32) (result i32)
  (if (i32.or (i32.and (i32.xor (i32.load (local.get $a)) (i32.load (local.get $b))) (i32.const {status_mask}))
              ({int}.ne ({int}.load offset=4 (local.get $a)) ({int}.load offset=4 (local.get $b))))
    (then (return (i32.const 0))))
  (call $same_bytes (i32.add (local.get $a) (i32.const {header})) (i32.add (local.get $b) (i32.const {header}))
                    (i32.mul (i32.load offset=4 (local.get $a)) (local.get $stride))))

(func $after (param $record i32) (param $stride i32) (result i32)
  (i32.add (i32.add (local.get $record) (i32.const {header}))
           (i32.mul (i32.load offset=4 (local.get $record)) (local.get $stride))))

;; Keeps alive the points of a whole log whose status is below $failed_from, and whose value is true if
;; $only_true. Returns how many it kept, and how many had failed.
(func (export "keep")
  (param $record i32) (param $end i32) (param $stride i32) (param $failed_from i32) (param $only_true i32) (result i32 i32)
  (local $kept i32) (local $failed i32)
  (loop $next
    (if (i32.ge_u (i32.and (i32.load (local.get $record)) (i32.const {status_mask})) (local.get $failed_from))
      (then (local.set $failed (i32.add (local.get $failed) (i32.const 1))))
      (else (if (i32.or (i32.eqz (local.get $only_true)) (i32.load offset=4 (local.get $record)))
        (then
          (i32.store offset={live} (i32.shl (local.get $kept) (i32.const 2))
                     (i32.shr_u (i32.load (local.get $record)) (i32.const {status_bits})))
          (local.set $kept (i32.add (local.get $kept) (i32.const 1)))))))
    (br_if $next (i32.lt_u (local.tee $record (call $after (local.get $record) (local.get $stride))) (local.get $end))))
  (local.get $kept) (local.get $failed))

;; The index of the smallest point in a log that is not empty; the earliest on a tie.
(func (export "smallest") (param $record i32) (param $end i32) (param $stride i32) (result i32)
  (local $best i32) (local $point i32) (local $best_low i64) (local $best_high i64) (local $low i64) (local $high i64)
  (local.set $best_high (i64.const -1))
  (loop $next
    (local.set $point (i32.shr_u (i32.load (local.get $record)) (i32.const {status_bits})))
    (local.set $low (i64.load offset={sizes} (i32.shl (local.get $point) (i32.const 4))))
    (local.set $high (i64.load offset={sizes} (i32.add (i32.shl (local.get $point) (i32.const 4)) (i32.const 8))))
    (if (i32.or (i64.lt_u (local.get $high) (local.get $best_high))
                (i32.and (i64.eq (local.get $high) (local.get $best_high)) (i64.lt_u (local.get $low) (local.get $best_low))))
      (then (local.set $best (local.get $point)) (local.set $best_low (local.get $low)) (local.set $best_high (local.get $high))))
    (if (local.get $stride)
      (then (local.set $record (i32.add (local.get $record) (i32.mul (i32.load offset=4 (local.get $record)) (local.get $stride))))))
    (br_if $next (i32.lt_u (local.tee $record (i32.add (local.get $record) (i32.const {header}))) (local.get $end))))
  (local.get $best))

;; Boyer and Moore's vote: the record of the outcome that holds a majority if one does, and its count.
(func (export "majority") (param $log i32) (param $end i32) (param $stride i32) (result i32 i32)
  (local $record i32) (local $leader i32) (local $votes i32)
  (local.set $record (local.get $log))
  (loop $next
    (if (i32.eqz (local.get $votes)) (then (local.set $leader (local.get $record))))
    (local.set $votes (i32.add (local.get $votes)
      (select (i32.const 1) (i32.const -1) (call $same_outcome (local.get $leader) (local.get $record) (local.get $stride)))))
    (br_if $next (i32.lt_u (local.tee $record (call $after (local.get $record) (local.get $stride))) (local.get $end))))
  (local.set $votes (i32.const 0))
  (loop $next
    (local.set $votes (i32.add (local.get $votes) (call $same_outcome (local.get $leader) (local.get $log) (local.get $stride))))
    (br_if $next (i32.lt_u (local.tee $log (call $after (local.get $log) (local.get $stride))) (local.get $end))))
  (local.get $leader) (local.get $votes))
