fn main() {
    playhead::main()
}
