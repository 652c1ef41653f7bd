global using Shop.Application;
global using Shop.Domain;
