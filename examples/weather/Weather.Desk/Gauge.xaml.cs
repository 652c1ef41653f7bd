using System.Windows;
using System.Windows.Controls;
using Weather.Core;

namespace Weather.Desk;

public partial class Gauge : UserControl
{
    private readonly IStation _station = new FixedStation(18);

    public Gauge() => InitializeComponent();

    private async void OnRefresh(object sender, RoutedEventArgs e) => Display.Content = await _station.ReadAsync("Delft");
}
