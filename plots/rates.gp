# Rates: a panel for each case, with a bar for each device and variant.
# Columns: position, rate, low, high, colour, label, value as text. A data block is a panel.

# The layout, in pixels.
bar_height = 24.0
above_panel = 36
below_panel = 34
left = 30 + 7.0 * longest_label
width = left + 560
panel_height(p) = above_panel + bar_height * bars[p] + below_panel
height = 24 + (sum [p=1:panels] panel_height(p))

set encoding utf8
set terminal svg size width, height font 'DejaVu Sans,Helvetica,sans-serif,12' noenhanced \
    background 'white'
set output picture
set datafile separator tab

unset key
set border 1 linecolor '#666666'
set xtics nomirror out
set ytics nomirror scale 0
set grid xtics linetype 1 linecolor '#e6e6e6'
set style fill solid noborder
set lmargin at screen left / width
set rmargin at screen 1 - 24 / width

set multiplot
set label 1 'Longer is faster. Whiskers are 95 % intervals.' \
    at screen left / width, screen 12 / height textcolor '#666666'
top = height
do for [p=1:panels] {
    set tmargin at screen (top - above_panel) / height
    set bmargin at screen (top - panel_height(p) + below_panel) / height
    set label 2 headings[p] at screen left / width, screen (top - above_panel + 14) / height \
        font ',14'
    set xrange [0:1.15 * largest[p]]
    set yrange [bars[p] + 0.5:0.5]
    plot data index p - 1 using ($2 / 2):1:($2 / 2):(0.36):5:ytic(6) \
             with boxxyerror linecolor rgb variable, \
         '' index p - 1 using ($4 > $3 ? $2 : NaN):1:3:4 with xerrorbars pointtype -1 \
             linecolor 'black', \
         '' index p - 1 using 4:1:(strcol(7)) with labels left offset 0.7, 0
    unset label 1
    top = top - panel_height(p)
}
unset multiplot
