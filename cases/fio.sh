#!/bin/sh
# For fio.ini: fio.sh admit|write|read|random|verify|version
set -eu
cd "$ARCHBENCH_SCRATCH"

# For each of four files.
case $ARCHBENCH_SIZE in
tiny) bytes=4m random_bytes=1m ;;
small) bytes=64m random_bytes=16m ;;
standard) bytes=1g random_bytes=128m ;;
*) bytes=16g random_bytes=1g ;;
esac

# The fields are those of fio's terse format, version 3.
job() {
    fio --name=archbench --numjobs=4 --size=$bytes --direct=1 --ioengine=libaio --group_reporting \
        --verify_state_save=0 --output-format=terse --terse-version=3 --output=terse "$@"
    awk -F';' '$1 == 3 { print "read: " $7 " KiB/s, " $8 " requests/s\nwritten: " $48 " KiB/s" }' terse
}

case $(stat -f -c %T .) in
tmpfs | ramfs)
    echo "the scratch folder is in memory; set TMPDIR to a folder on the disk that you want to measure"
    exit 1
    ;;
esac

case $1 in
write)
    # An earlier run's files would pass the check too.
    rm -f archbench.*
    job --rw=write --bs=1m --iodepth=8 --verify=crc32c --do_verify=0 --end_fsync=1
    ;;
read) job --rw=read --bs=1m --iodepth=8 ;;
random) job --rw=randread --bs=4k --iodepth=32 --io_size=$random_bytes ;;
verify) job --rw=read --bs=1m --iodepth=8 --verify=crc32c ;;
version) echo "$(fio --version) on $(df --output=source,fstype . | tail -n 1 | xargs)" ;;
esac
