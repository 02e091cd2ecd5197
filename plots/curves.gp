# Curves. A data block is a curve, and its columns are x and y. An empty line is a gap.
set label heading at screen across(12), screen down(18) font ',14'
set label y_label at screen across(14), screen down(40 + plot_height / 2) center rotate by 90 \
    textcolor '#555555'
set label x_label at screen across((left + right) / 2), screen down(plot_height + 80) center \
    textcolor '#555555'
set lmargin at screen across(left)
set rmargin at screen across(right)
set tmargin at screen down(40)
set bmargin at screen down(40 + plot_height)
set grid linestyle 1
set format xy '%g'
if (x_base > 0) { set logscale x x_base }
if (y_base > 0) { set logscale y y_base }
if (x_is_date) {
    set xtics x_start + (x_end - x_start) / 50, (x_end - x_start) * 0.96 / 5.001
    set format x date_format timedate
}
set xrange [x_start:x_end]
set yrange [y_start:y_end]
do for [m=1:mark_count] {
    set arrow from marks[m], graph 0 to marks[m], graph 1 nohead dashtype 3 linecolor '#555555'
}

# The key is laid out here, as gnuplot misjudges the width of long names. The SVG terminal takes up
# a new dash only with a new colour.
unset key
array shapes[8] = [7, 4, 9, 12, 2, 11, 6, 5]
shape(c) = dots[c] ? shapes[1 + (dots[c] - 1) % 8] : -1
dot_size(c) = dots[c] > 1 ? 1.5 * dot : dot
do for [c=1:curves] {
    x = left + key_width * ((c - 1) % key_columns)
    y = plot_height + 104 + 18 * ((c - 1) / key_columns)
    set arrow from screen across(x), screen down(y) to screen across(x + 28), screen down(y) \
        nohead linewidth 2 dashtype dashes[c] linecolor rgb colours[c] + dashes[c] - 1
    if (dots[c]) {
        set label '' at screen across(x + 14), screen down(y) point pointtype shape(c) \
            pointsize dot_size(c) linecolor rgb colours[c]
    }
    set label labels[c] at screen across(x + 36), screen down(y)
}
plot for [c=1:curves] data index c - 1 using 1:2 with linespoints linewidth widths[c] \
    dashtype dashes[c] pointtype shape(c) pointsize dot_size(c) linecolor rgb colours[c]
