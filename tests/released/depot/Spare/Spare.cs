public class Spare { }
