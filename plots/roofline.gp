# A roofline: ceilings in GB/s (slopes) and GFLOP/s (levels), and a point for each case.
# Columns: flops for each byte of memory traffic, GFLOP/s.
right = width - 350
set label heading at screen across(12), screen down(18) font ',14'
set label 'GFLOP/s' at screen across(14), graph 0.5 center rotate by 90 textcolor '#555555'
set label 'Flops for each byte of memory traffic' at graph 0.5, screen down(height - 14) center \
    textcolor '#555555'
set lmargin at screen across(84)
set rmargin at screen across(right)
set tmargin at screen down(40)
set bmargin at screen down(height - 54)
set logscale xy
set format xy '%g'
set grid linestyle 1
set xrange [x_start:x_end]
set yrange [y_start:y_end]
unset key

smaller(a, b) = a < b ? a : b
larger(a, b) = a > b ? a : b
key_row(row) = down(48 + 18 * (row - 1))
do for [r=1:roofs] {
    if (is_slope[r]) {
        x1 = larger(x_start, y_start / values[r]); x2 = smaller(x_end, peak / values[r])
        y1 = x1 * values[r]; y2 = x2 * values[r]
    } else {
        x1 = larger(x_start, values[r] / widest); x2 = x_end
        y1 = values[r]; y2 = y1
    }
    # The SVG terminal takes up a new dash only with a new colour.
    shade = (binds[r] ? (is_slope[r] ? 0x666666 : 0x000000) : 0x999999) + r
    thickness = binds[r] ? 1.8 : 1
    if (x1 < x2) {
        set arrow from x1, y1 to x2, y2 nohead linewidth thickness linecolor rgb shade \
            dashtype dashes[r]
    }
    set arrow from screen across(right + 20), screen key_row(r) \
        to screen across(right + 56), screen key_row(r) nohead linewidth thickness \
        linecolor rgb shade dashtype dashes[r]
    set label captions[r] at screen across(right + 64), screen key_row(r)
}

# Each case has a shape of its own, in the device's colour.
array shapes[15] = [7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 1, 2, 3, 15, 14]
shape(p) = shapes[1 + (p - 1) % 15]
do for [p=1:points] {
    set label '' at screen across(right + 38), screen key_row(roofs + p + 0.5) \
        point pointtype shape(p) pointsize 1.5 * dot linewidth 1.5 linecolor rgb colour
    set label labels[p] at screen across(right + 64), screen key_row(roofs + p + 0.5)
}
plot for [p=1:points] data every ::p - 1::p - 1 using 1:2 with points \
    pointtype shape(p) pointsize 1.5 * dot linewidth 1.5 linecolor rgb colour
